#include "misstep/sat/circuit.hpp"

#include <algorithm>
#include <bit>

#include "misstep/base/random.hpp"

namespace misstep::sat {
namespace {

Literal bit(const Bits& number, std::size_t place) { return number[std::min(place, number.size() - 1)]; }

std::size_t width_of(std::int64_t value) {
  return std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value)) + 1;
}

}  // namespace

std::size_t Circuit::GateHash::operator()(const Gate& gate) const {
  const auto bits = [](Literal literal) { return std::uint64_t{static_cast<std::uint32_t>(literal)}; };
  return mix(mix(bits(gate.condition)) ^ (bits(gate.then) << 32 | bits(gate.otherwise)));
}

Literal Circuit::both(Literal a, Literal b) { return choose(std::min(a, b), std::max(a, b), kFalse); }

Literal Circuit::choose(Literal condition, Literal then, Literal otherwise) {
  if (condition < 0) return choose(-condition, otherwise, then);
  if (condition == kTrue) return then;
  if (std::abs(then) == condition) then = then > 0 ? kTrue : kFalse;
  if (std::abs(otherwise) == condition) otherwise = otherwise > 0 ? kFalse : kTrue;
  if (then == otherwise) return then;
  if (std::abs(then) == kTrue && otherwise == -then) return condition * then;
  const auto [gate, added] = gates_.try_emplace({condition, then, otherwise}, 0);
  if (!added) return gate->second;
  const Literal out = gate->second = solver_.fresh();
  for (const int sign : {1, -1}) {
    // With a constant on one side, the clause on both sides alone says more than the one on the other side.
    if (sign * otherwise != kTrue) solver_.add({-condition, -sign * then, sign * out});
    if (sign * then != kTrue) solver_.add({condition, -sign * otherwise, sign * out});
    solver_.add({-sign * then, -sign * otherwise, sign * out});
  }
  return out;
}

Literal Circuit::any(std::span<const Literal> literals) {
  std::vector<Literal> open(literals.begin(), literals.end());
  std::erase(open, kFalse);
  if (std::find(open.begin(), open.end(), kTrue) != open.end()) return kTrue;
  if (open.size() <= 1) return open.empty() ? kFalse : open[0];
  const Literal out = solver_.fresh();
  for (const Literal literal : open) solver_.add({-literal, out});
  open.push_back(-out);
  solver_.add(open);
  return out;
}

Bits Circuit::constant(std::int64_t value) {
  Bits number(width_of(value));
  for (std::size_t place = 0; place < number.size(); ++place)
    number[place] = (value >> place & 1) != 0 ? kTrue : kFalse;
  return number;
}

Bits Circuit::narrowed(const Bits& number, std::int64_t low, std::int64_t high) {
  Bits result(std::max(width_of(low), width_of(high)));
  for (std::size_t place = 0; place < result.size(); ++place) result[place] = bit(number, place);
  if (low >= 0) result.back() = kFalse;
  return result;
}

Bits Circuit::unknown(std::int64_t low, std::int64_t high) {
  Bits number = solver_.fresh(std::max(width_of(low), width_of(high)) - 1);
  number.push_back(low >= 0 ? kFalse : solver_.fresh());
  solver_.add({within(number, low, high)});
  return number;
}

std::int64_t Circuit::value(const Bits& number) const {
  std::uint64_t bits = 0;
  for (std::size_t place = 0; place < 64; ++place)
    bits |= std::uint64_t{solver_.value(bit(number, place))} << place;
  return static_cast<std::int64_t>(bits);
}

Bits Circuit::choose(Literal condition, const Bits& then, const Bits& otherwise) {
  Bits result(std::max(then.size(), otherwise.size()));
  for (std::size_t place = 0; place < result.size(); ++place) {
    result[place] = choose(condition, bit(then, place), bit(otherwise, place));
  }
  return result;
}

Literal Circuit::equal(const Bits& a, const Bits& b) {
  Literal same = kTrue;
  for (std::size_t place = 0; place < std::max(a.size(), b.size()); ++place) {
    same = both(same, -differ(bit(a, place), bit(b, place)));
  }
  return same;
}

Literal Circuit::less(const Bits& a, const Bits& b) {
  const std::size_t width = std::max(a.size(), b.size());
  Literal below = kFalse;
  for (std::size_t place = 0; place < width; ++place) {
    const Literal decides = place + 1 == width ? bit(a, place) : bit(b, place);
    below = choose(differ(bit(a, place), bit(b, place)), decides, below);
  }
  return below;
}

Literal Circuit::within(const Bits& number, std::int64_t low, std::int64_t high) {
  const Literal below = less(number, constant(low));
  return both(-below, -less(constant(high), number));
}

Bits Circuit::sum(const Bits& a, const Bits& b, bool subtract) {
  Bits result(std::max(a.size(), b.size()) + 1);
  Literal carry = subtract ? kTrue : kFalse;
  for (std::size_t place = 0; place < result.size(); ++place) {
    const Literal odd = differ(bit(a, place), subtract ? -bit(b, place) : bit(b, place));
    result[place] = differ(odd, carry);
    if (place + 1 < result.size()) carry = choose(odd, carry, bit(a, place));
  }
  return result;
}

Bits Circuit::times(const Bits& a, const Bits& b) {
  Bits product = {kFalse};
  Bits shifted = a;
  for (std::size_t place = 0; place < b.size(); ++place) {
    product = sum(product, choose(b[place], shifted, constant(0)), place + 1 == b.size());
    shifted.insert(shifted.begin(), kFalse);
  }
  return product;
}

Bits Circuit::negated_if(Literal condition, const Bits& number) {
  return condition == kFalse ? number : choose(condition, minus(constant(0), number), number);
}

Circuit::Division Circuit::divide(const Bits& a, const Bits& b) {
  const Bits dividend = negated_if(a.back(), a);
  const Bits divisor = negated_if(b.back(), b);
  Bits quotient(dividend.size(), kFalse);
  Bits remainder(divisor.size(), kFalse);
  for (std::size_t place = dividend.size() - 1; place-- > 0;) {
    remainder.insert(remainder.begin(), dividend[place]);
    const Bits reduced = minus(remainder, divisor);
    quotient[place] = -reduced.back();
    remainder = choose(quotient[place], reduced, remainder);
    remainder.resize(divisor.size());
    remainder.back() = kFalse;
  }
  return {negated_if(differ(a.back(), b.back()), quotient), negated_if(a.back(), remainder)};
}

}  // namespace misstep::sat
