#include "src/conformance/emulator/fiber.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstddef>
#include <cstdint>
#include <utility>

// Null unless AddressSanitizer is linked in. It must be told of every change of stack, which Boost
// does only for its ucontext fibers, and those make a system call at each.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
__attribute__((weak, visibility("default"))) void __sanitizer_start_switch_fiber(void**,
                                                                                 const void*,
                                                                                 size_t);
__attribute__((weak, visibility("default"))) void __sanitizer_finish_switch_fiber(void*,
                                                                                  const void**,
                                                                                  size_t*);
__attribute__((weak, visibility("default"))) void __asan_unpoison_memory_region(const void*,
                                                                                size_t);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace reproboost::emulator {
namespace {

namespace context = boost::context;

struct Abandoned {};

struct Extent {
  const void* bottom = nullptr;
  size_t bytes = 0;
};

void BeforeSwitch(void** state, Extent next) {
  if (__sanitizer_start_switch_fiber != nullptr) {
    __sanitizer_start_switch_fiber(state, next.bottom, next.bytes);
  }
}

void AfterSwitch(void* state, Extent& previous) {
  if (__sanitizer_finish_switch_fiber != nullptr) {
    __sanitizer_finish_switch_fiber(state, &previous.bottom, &previous.bytes);
  }
}

// Both name the other side before the switch, and again when it has switched back.
void SwitchTo(context::fiber& other, Extent& extent) {
  void* state = nullptr;
  BeforeSwitch(&state, extent);
  other = std::move(other).resume();
  AfterSwitch(state, extent);
}

}  // namespace

struct Fiber::Stacks {
  context::fiber own;
  context::fiber caller;
  Extent own_extent;
  Extent caller_extent;
};

Fiber::Fiber() : stacks_(std::make_unique<Stacks>()) {
  constexpr size_t kStackBytes = size_t{128} << 10;
  context::protected_fixedsize_stack allocator(kStackBytes);
  const context::stack_context stack = allocator.allocate();
  auto* top = static_cast<char*>(stack.sp);
  stacks_->own_extent = {top - stack.size, stack.size};
  // Stacks begin at different offsets in their pages, or all would share a few cache sets.
  const size_t stagger = reinterpret_cast<uintptr_t>(top) / kStackBytes % 16 * 256;
  stacks_->own = {std::allocator_arg,
                  context::preallocated(top - stagger, stack.size - stagger, stack), allocator,
                  [this](context::fiber&& caller) {
                    stacks_->caller = std::move(caller);
                    AfterSwitch(nullptr, stacks_->caller_extent);
                    RunBodies();
                    BeforeSwitch(nullptr, stacks_->caller_extent);
                    return std::move(stacks_->caller);
                  }};
}

Fiber::~Fiber() {
  Start(nullptr);
  Resume();
  // Boost's own frames never return, and their red zones would mark the next stack mapped here.
  if (__asan_unpoison_memory_region != nullptr) {
    __asan_unpoison_memory_region(stacks_->own_extent.bottom, stacks_->own_extent.bytes);
  }
}

void Fiber::Start(void (*body)()) {
  if (is_in_body_) Abandon();
  body_ = body;
}

void Fiber::Resume() { SwitchTo(stacks_->own, stacks_->own_extent); }

void Fiber::Suspend() {
  SwitchTo(stacks_->caller, stacks_->caller_extent);
  if (!is_in_body_) throw Abandoned();
}

// Until there is none. A new Boost fiber for each would cost two more switches.
void Fiber::RunBodies() {
  while (body_ != nullptr) {
    is_in_body_ = true;
    try {
      body_();
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): unwinding was all it was for.
    }
    is_in_body_ = false;
    SwitchTo(stacks_->caller, stacks_->caller_extent);
  }
}

void Fiber::Abandon() {
  is_in_body_ = false;
  Resume();
}

}  // namespace reproboost::emulator
