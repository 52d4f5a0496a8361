#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "src/backend/backend.h"
#include "src/model/category_translator.h"
#include "src/model/model.h"
#include "src/tree/grid_chooser.h"
#include "src/tree/refit.h"

namespace reproboost {

// Stands in for a TreeBuilder under process_type=update. It reads raw values, as the trees'
// thresholds need not be cuts of this table.
class TreeRefitter {
 public:
  // Takes the model's trees, and leaves it with no rounds. The references must outlive it.
  TreeRefitter(Model& model, UpdateParams update, const Dataset& dataset, Backend& backend,
               const Context& context);

  GradientMargins& rows() { return *values_; }

  // Throws unless the model had that round.
  void RequireRound(size_t round) const;
  // Fits the model's next tree to the gradients, and adds it to the margins.
  Tree RefitNext(const TreeParams& params, float carried);

 private:
  void RefreshOnRows(Tree& tree, const TreeParams& params, float carried);

  UpdateParams update_;
  Workers& workers_;
  size_t rounds_;
  std::vector<Tree> trees_;
  size_t next_ = 0;
  CategoryTranslator translator_;
  std::unique_ptr<ValueTable> values_;
  GridChooser grids_;
};

}  // namespace reproboost
