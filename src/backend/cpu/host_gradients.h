#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "src/backend/cpu/gradient_kernels.h"
#include "src/backend/cpu/host_margins.h"
#include "src/backend/cpu/leaf_walk.h"
#include "src/backend/gradient_margins.h"

namespace reproboost::cpu {

// The GradientMargins part of a Workspace or a ValueTable. Gradients take memory once they are set.
template <typename Interface>
class HostGradients : public HostMargins<Interface> {
 public:
  HostGradients(const RowData& data, size_t outputs, SimdTarget target, const Context& context)
      : HostMargins<Interface>(data, outputs, target, context),
        target_(target),
        size_(outputs * data.rows()) {}

  GradientJob JobFor(size_t output, size_t target) final {
    Allocate();
    const Range all{0, this->rows()};
    return {all.size(),      this->margins(output), this->labels(target),
            this->weights(), g(output, all).data(), h(output, all).data(),
            this->bounds()};
  }

  void AddMix(int exponent) final {
    this->place().ForEach("add mixed trees", size_,
                          AddMixedUnits{mix_.data(), exponent, this->margins(0)});
  }

  void ComputeGradients(const Loss& loss, size_t output, size_t target) final {
    const GradientJob job = JobFor(output, target);
    const Range all{0, job.rows};
    this->context().ParallelForChunks(all, this->kChunkRows, [&](Range rows, size_t /*thread*/) {
      cpu::ComputeGradients(target_, loss, job, rows);
    });
  }

  void SetGradients(size_t output, std::span<const float> new_g,
                    std::span<const float> new_h) final {
    Allocate();
    std::ranges::copy(new_g, g(output, {0, this->rows()}).begin());
    std::ranges::copy(new_h, h(output, {0, this->rows()}).begin());
  }

  ExponentVotes CountExponents(size_t output) final {
    const Context& context = this->context();
    std::vector<ExponentVotes> by_thread(context.threads());
    context.ParallelForChunks({0, this->rows()}, this->kChunkRows, [&](Range rows, size_t thread) {
      AddVotes(target_, g(output, rows), h(output, rows), by_thread[thread]);
    });
    ExponentVotes votes{};
    for (const ExponentVotes& part : by_thread) {
      for (size_t slot = 0; slot < votes.size(); ++slot) votes[slot] += part[slot];
    }
    return votes;
  }

  RowGradients ReadGradients(size_t output) final {
    const std::span<const float> all_g = g(output, {0, this->rows()});
    const std::span<const float> all_h = h(output, {0, this->rows()});
    return {{all_g.begin(), all_g.end()}, {all_h.begin(), all_h.end()}};
  }

 protected:
  // On the other's margins and gradients.
  HostGradients(const HostGradients& other, const Context& context)
      : HostMargins<Interface>(other, other.target_, context),
        target_(other.target_),
        size_(other.size_),
        gradients_(other.gradients_) {}

  SimdTarget simd_target() const { return target_; }

  template <typename View>
  void MixOn(View view, std::span<const MixedTree> trees, bool restarts) {
    if (restarts) mix_.assign(size_, {});
    const size_t rows = this->rows();
    this->context().ParallelForChunks(
        {0, rows}, this->kChunkRows, [&](Range chunk, size_t /*thread*/) {
          for (const MixedTree& mixed : trees) {
            LeafUnits* sums = mix_.data() + mixed.tree.output * rows;
            const size_t width = mixed.tree.width;
            ForEachLeaf(mixed.tree, view, chunk, [&](size_t row, uint32_t leaf) {
              AddLeafUnits(sums + row, rows, &mixed.units[leaf * width], width);
            });
          }
        });
  }

  std::span<float> g(size_t output, Range rows) {
    return gradients_->g.span(InPlane(output, rows));
  }
  std::span<float> h(size_t output, Range rows) {
    return gradients_->h.span(InPlane(output, rows));
  }

  // Where these rows are in an array that holds one plane of all rows after another.
  Range InPlane(size_t plane, Range rows) const {
    return {plane * this->rows() + rows.begin, plane * this->rows() + rows.end};
  }

 private:
  struct Gradients {
    HostBuffer<float> g;
    HostBuffer<float> h;
  };

  void Allocate() {
    gradients_->g.EnsureSize(size_);
    gradients_->h.EnsureSize(size_);
  }

  SimdTarget target_;
  size_t size_;
  std::shared_ptr<Gradients> gradients_ = std::make_shared<Gradients>();
  std::vector<LeafUnits> mix_;
};

}  // namespace reproboost::cpu
