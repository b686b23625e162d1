#include "misstep/formats/log/calls/strace_calls.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr auto kNotInCall = std::string_view::npos;

struct Signature {
  std::vector<std::size_t> descriptors;  ///< the places of such arguments
  bool opens = false;                    ///< it returns a new one
};

/// From the manual pages of Linux.
const std::map<std::string_view, Signature>& signatures() {
  static const auto kAll = [] {
    std::map<std::string_view, Signature> all;
    const auto add = [&](const Signature& signature, std::string_view names) {
      for (const std::string_view name : split_words(names)) all[name] = signature;
    };
    add({{}, true},
        "open creat socket epoll_create epoll_create1 eventfd eventfd2 inotify_init inotify_init1 "
        "fanotify_init timerfd_create memfd_create memfd_secret userfaultfd pidfd_open io_uring_setup "
        "mq_open "
        "fsopen");
    add({{0}, true},
        "openat openat2 open_by_handle_at open_tree accept accept4 dup dup2 dup3 pidfd_getfd fsmount fspick");
    add({{3}, true}, "perf_event_open");
    add({{0}},
        "read write pread64 pwrite64 readv writev preadv pwritev preadv2 pwritev2 lseek _llseek fstat "
        "fstat64 "
        "oldfstat newfstatat fstatat64 statx fstatfs fstatfs64 fsync fdatasync syncfs sync_file_range "
        "sync_file_range2 ftruncate ftruncate64 fallocate fadvise64 fadvise64_64 readahead cachestat fchmod "
        "fchown fchown32 fchdir flock fcntl fcntl64 ioctl getdents getdents64 readdir fgetxattr fsetxattr "
        "flistxattr fremovexattr getxattrat setxattrat listxattrat removexattrat faccessat faccessat2 "
        "fchmodat "
        "fchmodat2 fchownat futimesat utimensat utimensat_time64 mkdirat mknodat unlinkat readlinkat "
        "name_to_handle_at execveat mount_setattr fsconfig quotactl_fd vmsplice bind listen connect shutdown "
        "send recv sendto recvfrom sendmsg recvmsg sendmmsg recvmmsg recvmmsg_time64 getsockname getpeername "
        "getsockopt setsockopt epoll_wait epoll_pwait epoll_pwait2 inotify_add_watch inotify_rm_watch "
        "signalfd signalfd4 timerfd_settime timerfd_gettime timerfd_settime64 timerfd_gettime64 "
        "io_uring_enter io_uring_register pidfd_send_signal process_madvise process_mrelease setns "
        "finit_module mq_timedsend mq_timedreceive mq_notify mq_getsetattr landlock_add_rule "
        "landlock_restrict_self close");
    add({{0, 1}}, "sendfile sendfile64 tee kexec_file_load");
    add({{0, 2}}, "splice copy_file_range epoll_ctl renameat renameat2 linkat move_mount");
    add({{0, 3}}, "fanotify_mark");
    add({{1}}, "symlinkat");
    add({{4}}, "mmap mmap2");
    // `descriptor_effect` knows these by name. The last two only end in the name of another.
    add({},
        "poll ppoll select pselect6 _newselect pipe pipe2 socketpair close_range execve fork vfork clone "
        "clone3 exit_group landlock_create_ruleset process_vm_readv process_vm_writev");
    return all;
  }();
  return kAll;
}

/// A call's arguments, with every string emptied so that its text is taken for nothing else.
class CallArguments {
 public:
  explicit CallArguments(std::string_view text) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char c = text[at];
      if (c == '"') at += string_length(text.substr(at)) - 1;
      depth += c == '[' || c == '{' || c == '(' ? 1 : c == ']' || c == '}' || c == ')' ? -1 : 0;
      text_ += c == ',' && depth == 0 ? '\n' : c;
    }
  }

  [[nodiscard]] bool has(std::string_view word) const { return text_.find(word) != kNotInCall; }
  [[nodiscard]] std::string_view operator[](std::size_t place) const {
    const std::vector<std::string_view> all = split(text_, '\n');
    return place < all.size() ? trim(all[place]) : std::string_view{};
  }

 private:
  std::string text_;
};

/// Adds the number that `text` begins with, unless it is there already.
void add_number(std::string_view text, std::vector<std::int64_t>& numbers) {
  const auto number = parse_integer(text.substr(0, text.find_first_not_of("0123456789")));
  if (number && std::ranges::count(numbers, *number) == 0) numbers.push_back(*number);
}

/// Adds those of "[3, 4]" or "[3 4]".
void add_list(std::string_view text, std::vector<std::int64_t>& numbers) {
  if (!text.starts_with('[')) return;
  for (const std::string_view item : split_words(text.substr(1, text.find(']')))) add_number(item, numbers);
}

std::vector<std::int64_t> used_descriptors(std::string_view name, const CallArguments& arguments,
                                           const Signature& signature) {
  std::vector<std::int64_t> used;
  if (name.starts_with("mmap") && arguments.has("MAP_ANONYMOUS")) return used;
  for (const std::size_t place : signature.descriptors) add_number(arguments[place], used);
  for (std::size_t place = 1; place <= 3 && name.find("select") != kNotInCall; ++place)
    add_list(arguments[place], used);
  for (const std::string_view entry : split(name.ends_with("poll") ? arguments[0] : "", '{')) {
    if (entry.starts_with("fd=")) add_number(entry.substr(3), used);
  }
  return used;
}

std::vector<std::int64_t> opened_descriptors(const SystemCall& call, const CallArguments& arguments,
                                             const Signature& signature) {
  const std::string_view name = call.name;
  std::vector<std::int64_t> opened;
  const bool returns_one = signature.opens || (name.starts_with("signalfd") && arguments[0] == "-1") ||
                           (name.starts_with("fcntl") && arguments.has("F_DUPFD")) ||
                           (name == "landlock_create_ruleset" && !arguments.has("VERSION"));
  if (returns_one && call.result >= 0) opened.push_back(call.result.value_or(0));
  if (name == "pipe" || name == "pipe2" || name == "socketpair")
    add_list(arguments[name == "socketpair" ? 3 : 0], opened);
  constexpr std::string_view kPassed = "SCM_RIGHTS, cmsg_data=";
  if (name == "recvmsg" && arguments[1].find(kPassed) != kNotInCall)
    add_list(arguments[1].substr(arguments[1].find(kPassed) + kPassed.size()), opened);
  return opened;
}

bool makes_process(std::string_view name) { return name.ends_with("fork") || name.starts_with("clone"); }

}  // namespace

std::string_view call_at_end(std::string_view text) {
  constexpr std::size_t kLongest = 24;
  for (std::size_t length = std::min(kLongest, text.size()); length > 0; --length) {
    if (const std::string_view name = text.substr(text.size() - length); signatures().contains(name))
      return name;
  }
  return {};
}

bool acts_at_once(std::string_view name) {
  return makes_process(name) || name.starts_with("close") || name.starts_with("execve");
}

DescriptorEffect descriptor_effect(const SystemCall& call) {
  using enum DescriptorEffect::Kind;
  const std::string_view name = call.name;
  if (name == SystemCall::kExit) return {kExit};
  const auto signature = signatures().find(name);
  if (signature == signatures().end()) return {};
  const CallArguments arguments(call.arguments);
  DescriptorEffect effect{kUse, arguments.has("CLOEXEC"),
                          used_descriptors(name, arguments, signature->second)};
  const std::int64_t result = call.result.value_or(-1);

  if (call.error == "EBADF") {
    effect.kind = kMisuse;
  } else if (name == "close") {  // Linux closes it even if the call fails
    effect.kind = kClose;
  } else if (!call.error.empty()) {
    return {};
  } else if (name == "close_range") {
    const auto bound = [&](std::size_t place) {
      return parse_integer(arguments[place]).value_or(std::numeric_limits<std::int64_t>::max());
    };
    return {kCloseRange, effect.close_on_exec, {bound(0), bound(1)}};
  } else if (name.starts_with("execve") && result == 0) {
    effect.kind = kExecute;
    return effect;
  } else if (makes_process(name) && result > 0) {
    return {.kind = arguments.has("CLONE_FILES") ? kThread : kFork, .child = result};
  } else if (arguments.has("F_SETFD") || arguments.has("CLEX")) {
    effect.kind = kSetFlags;
    effect.close_on_exec |= arguments.has("FIOCLEX");
  } else if (std::ranges::count(effect.used, result) == 0 || !name.starts_with("dup")) {
    effect.opened = opened_descriptors(call, arguments, signature->second);
  }
  return effect.used.empty() && effect.opened.empty() ? DescriptorEffect{} : effect;
}

std::string_view first_string(const SystemCall& call) {
  const std::size_t open = call.arguments.find('"');
  if (open == kNotInCall) return {};
  return call.arguments.substr(open + 1, string_length(call.arguments.substr(open)) - 2);
}

}  // namespace misstep
