#pragma once

#include "src/backend/row_passes.h"

namespace reproboost {

namespace gradient_edits {

struct Planes {
  float* g;
  float* h;
};

struct Copy {
  Planes from;
  Planes to;

  RB_HOST_DEVICE void operator()(size_t i) const {
    to.g[i] = from.g[i];
    to.h[i] = from.h[i];
  }
};

struct Project {
  Planes from;
  size_t outputs;
  const double* basis;
  GradientJob to;

  RB_HOST_DEVICE void operator()(size_t i) const {
    const double* vector = basis + i / to.rows * outputs;
    RealSum sum{};
    for (size_t output = 0, at = i % to.rows; output < outputs; ++output, at += to.rows) {
      sum = {sum.g + vector[output] * from.g[at],
             sum.h + vector[output] * vector[output] * from.h[at]};
    }
    to.g[i] = static_cast<float>(sum.g);
    to.h[i] = static_cast<float>(sum.h);
  }
};

struct Measure {
  GradientJob job;
  size_t outputs;
  float* sizes;

  RB_HOST_DEVICE SizeVote operator()(size_t row) const {
    double squared = 0;
    for (size_t at = row; at < outputs * job.rows; at += job.rows)
      squared += SquaredSize({job.g[at], job.h[at]});
    sizes[row] = SizeOf(squared);
    return VoteOf(sizes[row]);
  }
};

struct Rescale {
  GradientJob job;
  size_t outputs;
  const float* sizes;
  GradientSample sample;
  const uint64_t* keys;

  RB_HOST_DEVICE void operator()(size_t row) const {
    const float factor = sample.Factor(sizes[row], keys[row]);
    for (size_t at = row; at < outputs * job.rows; at += job.rows) {
      job.g[at] *= factor;
      job.h[at] *= factor;
    }
  }
};

}  // namespace gradient_edits

template <typename Place>
class GradientEditorOn final : public GradientEditor {
 public:
  explicit GradientEditorOn(Place place) : place_(std::move(place)) {}

  void Save(const GradientJob& job, size_t outputs) override {
    const typename Place::Scope scope(place_);
    outputs_ = outputs;
    saved_ = {g_.EnsureSize(outputs * job.rows), h_.EnsureSize(outputs * job.rows)};
    place_.ForEach("save gradients", outputs * job.rows,
                   gradient_edits::Copy{{job.g, job.h}, saved_});
  }

  void Restore(const GradientJob& job) override {
    const typename Place::Scope scope(place_);
    place_.ForEach("restore gradients", outputs_ * job.rows,
                   gradient_edits::Copy{saved_, {job.g, job.h}});
  }

  void Project(const GradientJob& job, std::span<const double> basis) override {
    const typename Place::Scope scope(place_);
    place_.ForEach("project gradients", basis.size() / outputs_ * job.rows,
                   gradient_edits::Project{saved_, outputs_, basis_.Upload(basis), job});
  }

  SizeTally TallySizes(const GradientJob& job, size_t outputs) override {
    const typename Place::Scope scope(place_);
    return place_.Tally("measure gradients", job.rows,
                        gradient_edits::Measure{job, outputs, sizes_.EnsureSize(job.rows)});
  }

  void Sample(const GradientJob& job, size_t outputs, const GradientSample& sample,
              const uint64_t* keys) override {
    const typename Place::Scope scope(place_);
    place_.ForEach("sample by gradients", job.rows,
                   gradient_edits::Rescale{job, outputs, sizes_.data(), sample, keys});
  }

 private:
  template <typename T>
  using Array = typename Place::template Array<T>;

  Place place_;
  size_t outputs_ = 0;
  Array<float> g_{place_};
  Array<float> h_{place_};
  gradient_edits::Planes saved_{};
  Array<float> sizes_{place_};
  Array<double> basis_{place_};
};

}  // namespace reproboost
