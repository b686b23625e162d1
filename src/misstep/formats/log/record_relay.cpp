#include "misstep/formats/log/record_relay.hpp"

#include <cstring>
#include <utility>

namespace misstep {
namespace {

/// About a millisecond of work, against which starting a thread is cheap.
constexpr std::size_t kBatchBytes = std::size_t{1} << 20;
/// Some eight records, whose work outlasts a fetch from memory.
constexpr std::ptrdiff_t kBytesAhead = 512;
constexpr std::size_t kNumberBytes = sizeof(std::uint32_t);

void put_number(char*& at, std::size_t number) {
  const auto value = static_cast<std::uint32_t>(number);
  std::memcpy(std::exchange(at, at + kNumberBytes), &value, kNumberBytes);
}

void put_text(char*& at, std::string_view text) {
  put_number(at, text.size());
  if (!text.empty()) std::memcpy(std::exchange(at, at + text.size()), text.data(), text.size());
}

std::uint32_t get_number(const char*& at) {
  std::uint32_t value = 0;
  std::memcpy(&value, std::exchange(at, at + kNumberBytes), kNumberBytes);
  return value;
}

std::string_view get_text(const char*& at) {
  const std::uint32_t size = get_number(at);
  return {std::exchange(at, at + size), size};
}

}  // namespace

void RecordRelay::push(const LogRecord& record, std::size_t line) {
  std::size_t size = 6 * kNumberBytes + record.event.size() + record.label.size();
  for (const std::string_view key : record.keys) size += kNumberBytes + key.size();
  for (const std::string_view time : record.times) size += kNumberBytes + time.size();
  if (filling_.used + size > filling_.bytes.size()) filling_.bytes.resize(filling_.used * 5 / 4 + size);

  char* at = filling_.bytes.data() + filling_.used;
  put_number(at, size);
  for (const auto* texts : {&record.keys, &record.times}) {
    put_number(at, texts->size());
    for (const std::string_view text : *texts) put_text(at, text);
  }
  put_number(at, line);
  put_text(at, record.event);
  put_text(at, record.label);
  filling_.used += size;
  if (filling_.used < kBatchBytes) return;
  if (!two_threads_) return take_all(filling_);
  const std::size_t used = std::exchange(filling_.used, 0);
  if (taking_.valid()) taking_.get();
  filling_.bytes.swap(taken_.bytes);
  taken_.used = used;
  taking_ = std::async([this] { take_all(taken_); });
}

[[gnu::flatten]] void RecordRelay::take_all(Batch& batch) const {
  LogRecord record;
  const char* const end = batch.bytes.data() + std::exchange(batch.used, 0);
  for (const char *at = batch.bytes.data(), *ahead = at; at != end;) {
    while (ahead != end && ahead - at < kBytesAhead) {
      const char* key = ahead;
      ahead += get_number(key);
      if (get_number(key) > 0) __builtin_prefetch(locate_(get_text(key)));
    }
    at += kNumberBytes;
    for (auto* texts : {&record.keys, &record.times}) {
      texts->resize(get_number(at));
      for (std::string_view& text : *texts) text = get_text(at);
    }
    const std::size_t line = get_number(at);
    record.event = get_text(at);
    record.label = get_text(at);
    take_(record, line);
  }
}

void RecordRelay::drain() {
  Batch rest = std::exchange(filling_, {});
  if (taking_.valid()) taking_.get();
  take_all(rest);
}

}  // namespace misstep
