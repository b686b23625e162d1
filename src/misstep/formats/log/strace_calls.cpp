#include "misstep/formats/log/strace_calls.hpp"

#include <algorithm>
#include <limits>

#include "misstep/base/names.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using Kind = DescriptorEffect::Kind;
constexpr auto kNotInCall = std::string_view::npos;

Names names_in(std::string_view list) {
  Names names;
  for (const std::string_view name : split_words(list)) names.add(name);
  return names;
}

const Names& opening_calls() {
  static const Names kCalls = names_in(
      "open openat openat2 creat open_by_handle_at open_tree socket accept accept4 dup dup2 dup3 "
      "epoll_create "
      "epoll_create1 eventfd eventfd2 inotify_init inotify_init1 fanotify_init timerfd_create memfd_create "
      "memfd_secret userfaultfd perf_event_open pidfd_open pidfd_getfd io_uring_setup mq_open fsopen fsmount "
      "fspick");
  return kCalls;
}

bool returns_descriptor(const SystemCall& call) {
  return opening_calls().find(call.name) != kNone ||
         (call.name.starts_with("signalfd") && call.arguments.starts_with("-1")) ||
         (call.name.starts_with("fcntl") && call.arguments.find("F_DUPFD") != kNotInCall);
}

const Names& using_calls() {
  static const Names kCalls = names_in(
      "read write pread64 pwrite64 readv writev preadv pwritev preadv2 pwritev2 lseek _llseek fstat fstat64 "
      "newfstatat fstatat64 statx fstatfs fsync fdatasync syncfs sync_file_range ftruncate ftruncate64 "
      "fallocate "
      "fadvise64 readahead fchmod fchown fchdir flock fcntl fcntl64 ioctl getdents getdents64 fgetxattr "
      "fsetxattr "
      "flistxattr fremovexattr sendfile sendfile64 splice tee copy_file_range bind listen connect shutdown "
      "send recv "
      "sendto recvfrom sendmsg recvmsg sendmmsg recvmmsg getsockname getpeername getsockopt setsockopt "
      "epoll_ctl "
      "epoll_wait epoll_pwait epoll_pwait2 inotify_add_watch inotify_rm_watch timerfd_settime "
      "timerfd_gettime "
      "io_uring_enter io_uring_register pidfd_send_signal close");
  return kCalls;
}

bool takes_descriptor(const SystemCall& call) { return using_calls().find(call.name) != kNone; }

std::int64_t leading_number(std::string_view text) {
  text = trim(text);
  return parse_integer(text.substr(0, text.find_first_not_of("0123456789"))).value_or(-1);
}

/// The numbers that begin "3, 4" or "3<pipe:[7]>, 4<pipe:[7]>".
std::array<std::int64_t, 2> leading_pair(std::string_view text) {
  const std::size_t comma = text.find(", ");
  return {leading_number(text), comma == kNotInCall ? -1 : leading_number(text.substr(comma + 2))};
}

}  // namespace

std::string_view call_at_end(std::string_view text) {
  constexpr std::size_t kLongest = 20;
  // Those that `descriptor_effect` names, and then those whose names end in another's.
  static const Names kOthers = names_in(
      "pipe pipe2 socketpair close_range execve execveat fork vfork clone clone3 signalfd signalfd4 "
      "mq_timedsend process_vm_readv process_vm_writev vmsplice oldfstat");
  for (std::size_t length = std::min(kLongest, text.size()); length > 0; --length) {
    const std::string_view name = text.substr(text.size() - length);
    if (using_calls().find(name) != kNone || opening_calls().find(name) != kNone ||
        kOthers.find(name) != kNone)
      return name;
  }
  return {};
}

DescriptorEffect descriptor_effect(const SystemCall& call) {
  const std::string_view name = call.name;
  const std::string_view flags = call.arguments.substr(call.arguments.rfind('"') + 1);
  const bool cloexec = flags.find("CLOEXEC") != kNotInCall;
  const std::int64_t first = leading_number(call.arguments);
  const std::int64_t result = call.result.value_or(-1);

  if (call.error == "EBADF")
    return {takes_descriptor(call) && first >= 0 ? Kind::kMisuse : Kind::kNothing, false, {first, -1}};
  if (name == "close") return {Kind::kClose, false, {first, -1}};  // Linux closes it even if the call fails
  if (!call.error.empty()) return {};
  if (name.starts_with("dup") && result == first) return {};
  if (returns_descriptor(call)) return {result >= 0 ? Kind::kOpen : Kind::kNothing, cloexec, {result, -1}};
  if (name == "pipe" || name == "pipe2" || name == "socketpair") {
    return {Kind::kOpen, cloexec, leading_pair(call.arguments.substr(call.arguments.find('[') + 1))};
  }
  if (takes_descriptor(call) && first >= 0) {
    const bool sets = flags.find("F_SETFD") != kNotInCall || flags.find("CLEX") != kNotInCall;
    return {sets ? Kind::kSetFlags : Kind::kUse, cloexec || flags.find("FIOCLEX") != kNotInCall, {first, -1}};
  }
  if (name == "close_range") {
    const std::int64_t last = leading_pair(call.arguments)[1];
    return {Kind::kCloseRange, cloexec, {first, last < 0 ? std::numeric_limits<std::int64_t>::max() : last}};
  }
  if (name.starts_with("execve") && result == 0) return {Kind::kExecute};
  if ((name == "fork" || name == "vfork" || name == "clone" || name == "clone3") && result > 0) {
    return {flags.find("CLONE_FILES") != kNotInCall ? Kind::kThread : Kind::kFork, false, {result, -1}};
  }
  return {};
}

std::string_view first_string(const SystemCall& call) {
  const std::size_t open = call.arguments.find('"');
  if (open == kNotInCall) return {};
  std::size_t close = open + 1;
  while (close < call.arguments.size() && call.arguments[close] != '"')
    close += call.arguments[close] == '\\' ? 2 : 1;
  return call.arguments.substr(open + 1, close - open - 1);
}

}  // namespace misstep
