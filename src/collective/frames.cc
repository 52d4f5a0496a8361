#include "src/collective/frames.h"

#include <algorithm>
#include <array>
#include <utility>

namespace reproboost {
namespace {

constexpr size_t kFrameWords = 560;  // Enough for a tree's count of exponents.

class Frames final : public Transport {
 public:
  Frames(size_t workers, Allreduce allreduce)
      : workers_(workers), allreduce_(std::move(allreduce)) {}

  Agreement Reduce(Step step, std::span<int64_t> words, Reduction reduction) override {
    const bool fits = reduction == Reduction::kWrappingSum && words.size() <= kFrameWords;
    const std::span<int64_t> inside = words.first(fits ? words.size() : 0);
    std::array<int64_t, 2 + kFrameWords> frame = {step.has_failed ? 1 : 0,
                                                  static_cast<int64_t>(Scrambled(step.kind))};
    std::ranges::copy(inside, frame.begin() + 2);
    allreduce_(frame, Reduction::kWrappingSum);
    if (frame[0] != 0) return Agreement::kOneFailed;
    if (static_cast<uint64_t>(frame[1]) != workers_ * Scrambled(step.kind))
      return Agreement::kOutOfStep;
    std::copy_n(frame.begin() + 2, inside.size(), inside.begin());
    if (inside.size() != words.size()) allreduce_(words, reduction);
    return Agreement::kAll;
  }

  // XGBoost's does.
  bool can_overlook_a_loss() const override { return true; }

 private:
  size_t workers_;
  Allreduce allreduce_;
};

}  // namespace

std::shared_ptr<Transport> InFrames(size_t workers, Allreduce allreduce) {
  return std::make_shared<Frames>(workers, std::move(allreduce));
}

}  // namespace reproboost
