// The steps of training, each computed twice: by the plain reference and by a back end.
//
// A stage takes what comes before it from the reference, so that a fault shows in the stage that
// has it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "src/backend/backend.h"
#include "src/conformance/problems/configurations.h"
#include "src/conformance/problems/outcome.h"
#include "src/model/model.h"

namespace reproboost {

struct Problem {
  explicit Problem(const Configuration& configuration,
                   size_t algorithm_version = kDefaultAlgorithm.version);
  Problem(Table rows, const ParamTexts& texts);

  const Table table;
  Params params;
  const Cuts cuts;  // The reference's.
  size_t rounds = 3;

  // Trained on first use.
  const Model& ReferenceModel() const;

 private:
  mutable std::optional<Model> model_;
};

// One way of putting a problem to a back end. No outcome may depend on it.
class Trial {
 public:
  // With a seed of 0 the rows stay in order.
  Trial(const Problem& problem, Backend& backend, const Context& context, uint64_t shuffle_seed = 0,
        Packing packing = {});

  const Problem& problem() const { return problem_; }
  Backend& backend() const { return backend_; }
  const Context& context() const { return context_; }
  const Dataset& dataset() const { return dataset_; }

  // Per-row values, from the problem's order of rows to the dataset's, and back.
  template <typename T>
  std::vector<T> Shuffle(const std::vector<T>& values) const {
    std::vector<T> shuffled(values.size());
    for (size_t row = 0; row < order_.size(); ++row) shuffled[row] = values[order_[row]];
    return shuffled;
  }
  template <typename T>
  std::vector<T> Unshuffle(const std::vector<T>& shuffled) const {
    std::vector<T> values(shuffled.size());
    for (size_t row = 0; row < order_.size(); ++row) values[order_[row]] = shuffled[row];
    return values;
  }

 private:
  const Problem& problem_;
  Backend& backend_;
  const Context& context_;
  std::vector<size_t> order_;
  Dataset dataset_;
};

// What a stage is held to besides the reference.
enum class Witness { kNone, kLibm, kPlainSums, kStockCuts, kCApi };

struct Stage {
  std::string_view name;
  Outcome (*expected)(const Problem&);
  Outcome (*actual)(const Trial&);
  Witness witness = Witness::kNone;
};

std::span<const Stage> Stages();
// Throws if there is none of that name.
const Stage& StageNamed(std::string_view name);

}  // namespace reproboost
