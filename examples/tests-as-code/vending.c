/* A vending machine, and the two functions that tests in C need. With -DBUG it forgets a second coin. */

#include <string.h>

static int coins;

void misstep_reset(void) { coins = 0; }

const char* misstep_step(const char* input) {
  static const char* const kDrinks[] = {"nothing", "tea", "coffee"};
  static const char* const kRefunds[] = {"nothing", "one coin", "two coins"};
  const int paid = coins;
  if (strcmp(input, "coin") != 0) {
    coins = 0;
    return strcmp(input, "push") == 0 ? kDrinks[paid] : kRefunds[paid];
  }
  if (paid == 2) return "one coin";
#ifdef BUG
  coins = 1;
#else
  coins = paid + 1;
#endif
  return "beep";
}
