#include "tests/support/emulator/fiber.h"

#include <sys/mman.h>

#include <cstdint>
#include <new>

// Null unless AddressSanitizer is linked in.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
__attribute__((weak, visibility("default"))) void __sanitizer_start_switch_fiber(void**,
                                                                                 const void*,
                                                                                 size_t);
__attribute__((weak, visibility("default"))) void __sanitizer_finish_switch_fiber(void*,
                                                                                  const void**,
                                                                                  size_t*);
__attribute__((weak, visibility("default"))) void __asan_unpoison_memory_region(
    const volatile void*, size_t);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

// Pushes the callee-saved registers, stores the stack pointer in *save, and pops those on the stack
// `load`. A fiber's first switch returns into a function that gets `argument` as its own.
extern "C" void ReproboostSwitchStack(void* argument, void** save, void* load);
asm(R"(
  .pushsection .text
  .hidden ReproboostSwitchStack
  .globl ReproboostSwitchStack
  .type ReproboostSwitchStack, @function
ReproboostSwitchStack:
  .irp register, rbp, rbx, r12, r13, r14, r15
  pushq %\register
  .endr
  movq %rsp, (%rsi)
  movq %rdx, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  popq %\register
  .endr
  popq %rax
  jmpq *%rax
  .popsection
)");

namespace reproboost::emulator {
namespace {

constexpr size_t kStackBytes = size_t{128} << 10;
constexpr size_t kGuardBytes = 4096;
constexpr size_t kSavedRegisters = 6;

void BeforeSwitch(void** state, const void* stack, size_t bytes) {
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(state, stack, bytes);
}

void AfterSwitch(void* state, const void** old_stack, size_t* old_bytes) {
  if (__sanitizer_finish_switch_fiber != nullptr) {
    __sanitizer_finish_switch_fiber(state, old_stack, old_bytes);
  }
}

}  // namespace

Fiber::Fiber()
    : stack_(
          mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
  if (stack_ == MAP_FAILED) throw std::bad_alloc();
  mprotect(stack_, kGuardBytes, PROT_NONE);
}

Fiber::~Fiber() { munmap(stack_, kStackBytes); }

void Fiber::Start(void (*body)()) {
  // Stacks begin at different offsets in their pages, or all would share a few cache sets.
  const size_t stagger = reinterpret_cast<uintptr_t>(stack_) / kStackBytes % 64 * 64;
  char* end = static_cast<char*>(stack_) + kStackBytes - stagger;
  if (own_top_ != nullptr && __asan_unpoison_memory_region != nullptr) {
    __asan_unpoison_memory_region(own_top_, end - static_cast<char*>(own_top_));
  }
  body_ = body;
  auto* top = reinterpret_cast<void**>(end);
  *--top = nullptr;  // Enter's return address, which also aligns the stack as a call would.
  *--top = reinterpret_cast<void*>(&Enter);
  own_top_ = static_cast<void*>(top - kSavedRegisters);
}

void Fiber::Enter(Fiber* self) {
  AfterSwitch(nullptr, &self->caller_stack_, &self->caller_stack_bytes_);
  self->body_();
}

void Fiber::Resume() {
  void* state = nullptr;
  BeforeSwitch(&state, stack_, kStackBytes);
  ReproboostSwitchStack(this, &caller_top_, own_top_);
  AfterSwitch(state, nullptr, nullptr);
}

void Fiber::Suspend() {
  void* state = nullptr;
  BeforeSwitch(&state, caller_stack_, caller_stack_bytes_);
  ReproboostSwitchStack(this, &own_top_, caller_top_);
  AfterSwitch(state, &caller_stack_, &caller_stack_bytes_);
}

}  // namespace reproboost::emulator
