#pragma once

#include <cstddef>

namespace reproboost::emulator {

// A function with its own stack, which can be suspended and resumed on one thread.
//
// Boost.Context would do, but conda-forge has it only as a shared library, and the conformance
// driver is one file. ucontext makes a system call at each switch.
class Fiber {
 public:
  Fiber();
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Makes the next Resume enter `body`, abandoning any earlier one. The body must not throw, and
  // must end in a Suspend that is never resumed.
  void Start(void (*body)());
  void Resume();
  // From inside the fiber: returns from Resume.
  void Suspend();

 private:
  static void Enter(Fiber* self);

  void* stack_;
  void (*body_)() = nullptr;
  void* own_top_ = nullptr;
  void* caller_top_ = nullptr;
  // AddressSanitizer must be told of every change of stack.
  const void* caller_stack_ = nullptr;
  size_t caller_stack_bytes_ = 0;
};

}  // namespace reproboost::emulator
