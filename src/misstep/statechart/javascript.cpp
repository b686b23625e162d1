#include "misstep/statechart/javascript.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <cstdlib>
#include <ctime>
#include <new>
#include <utility>

#include "duktape/duktape.h"

// Duktape throws by longjmp, so no function that it calls here holds an object with a destructor.

namespace misstep {

struct JavaScript::Heap {
  std::function<bool(std::string_view)> is_active;
  duk_context* context = nullptr;
  std::size_t bytes = 0;
  double deadline = 0;  ///< 0 until a script runs
  bool overdue = false;
  bool out_of_memory = false;
};

namespace {

double seconds_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void* reallocate_on_heap(void* self, void* block, duk_size_t size) {
  auto& heap = *static_cast<JavaScript::Heap*>(self);
  const std::size_t others = heap.bytes - malloc_usable_size(block);
  if (size == 0) {
    std::free(block);
    heap.bytes = others;
    return nullptr;
  }
  void* const moved = others + size > JavaScript::kMostBytes ? nullptr : std::realloc(block, size);
  if (moved == nullptr) {
    heap.out_of_memory = true;
  } else {
    heap.bytes = others + malloc_usable_size(moved);
  }
  return moved;
}

duk_ret_t call_is_active(duk_context* context) {
  duk_memory_functions functions;
  duk_get_memory_functions(context, &functions);
  const auto& heap = *static_cast<JavaScript::Heap*>(functions.udata);
  const char* const id = duk_to_string(context, 0);
  duk_push_boolean(context, static_cast<duk_bool_t>(heap.is_active && heap.is_active(id)));
  return 1;
}

struct ScriptJob {
  std::string_view source;
  Id key = kNone;
  bool run = true;
};

duk_ret_t compile_and_run(duk_context* context, void* argument) {
  const auto& job = *static_cast<ScriptJob*>(argument);
  duk_push_global_stash(context);
  if (job.key == kNone || duk_get_prop_index(context, -1, job.key) == 0) {
    duk_compile_lstring(context, DUK_COMPILE_EVAL, job.source.data(), job.source.size());
    if (job.key != kNone) {
      duk_dup_top(context);
      duk_put_prop_index(context, -4, job.key);
    }
  }
  if (!job.run) return 0;
  duk_push_global_object(context);
  duk_call_method(context, 0);
  duk_to_string(context, -1);
  return 1;
}

JavaScript::Result do_job(JavaScript::Heap& heap, ScriptJob job) {
  using Kind = JavaScript::Result::Kind;
  const bool threw = duk_safe_call(heap.context, compile_and_run, &job, 0, 1) != DUK_EXEC_SUCCESS;
  duk_size_t size = 0;
  const char* const text = duk_safe_to_lstring(heap.context, -1, &size);
  JavaScript::Result result{threw ? Kind::kThrown : Kind::kValue, {text, size}};
  duk_pop(heap.context);
  if (heap.out_of_memory)
    return {Kind::kOverLimit, fmt::format("{} MB of memory", JavaScript::kMostBytes >> 20)};
  if (heap.overdue) return {Kind::kOverLimit, fmt::format("{} s in one step", JavaScript::kMostSeconds)};
  return result;
}

}  // namespace

// cmake/duktape.cmake builds this hook into Duktape, which calls it as a script starts and now and then
// after.
extern "C" int misstep_script_is_overdue(void* self) {
  auto& heap = *static_cast<JavaScript::Heap*>(self);
  const double now = seconds_of_this_thread();
  if (heap.deadline == 0) heap.deadline = now + JavaScript::kMostSeconds;
  heap.overdue = now > heap.deadline;
  return int{heap.out_of_memory || heap.overdue};
}

JavaScript::JavaScript(std::function<bool(std::string_view)> is_active) : heap_(std::make_unique<Heap>()) {
  heap_->is_active = std::move(is_active);
  heap_->context = duk_create_heap(
      [](void* self, duk_size_t size) { return reallocate_on_heap(self, nullptr, size); }, reallocate_on_heap,
      [](void* self, void* block) { reallocate_on_heap(self, block, 0); }, heap_.get(), nullptr);
  if (heap_->context == nullptr) throw std::bad_alloc();
  duk_push_c_function(heap_->context, call_is_active, 1);
  duk_put_global_string(heap_->context, "In");
}

JavaScript::~JavaScript() { duk_destroy_heap(heap_->context); }

std::optional<std::string> JavaScript::syntax_error(std::string_view source) {
  Result result = do_job(*heap_, {.source = source, .run = false});
  if (result.kind == Result::Kind::kValue) return std::nullopt;
  return std::move(result.text);
}

JavaScript::Result JavaScript::run(std::string_view source, Id key) { return do_job(*heap_, {source, key}); }

void JavaScript::restart_clock() {
  heap_->deadline = 0;
  heap_->overdue = false;
}

}  // namespace misstep
