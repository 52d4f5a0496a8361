#pragma once

#include <memory>

namespace reproboost::emulator {

// A stack on which functions run, one after another, and can be suspended and resumed.
class Fiber {
 public:
  Fiber();
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Makes the next Resume enter `body`, which must not throw. An earlier one is abandoned.
  void Start(void (*body)());
  // Returns when the body suspends or ends.
  void Resume();
  // From inside the body.
  void Suspend();

 private:
  struct Stacks;

  void RunBodies();
  void Abandon();

  std::unique_ptr<Stacks> stacks_;
  void (*body_)() = nullptr;
  bool is_in_body_ = false;
};

}  // namespace reproboost::emulator
