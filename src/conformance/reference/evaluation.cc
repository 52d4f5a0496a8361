#include "src/conformance/reference/reference.h"

namespace reproboost::reference {

int32_t LeafOf(const Table& table, const Tree& tree, size_t row) {
  int32_t id = 0;
  while (!tree.nodes[id].is_leaf()) {
    id = Decision(tree, id).GoesLeft(table, row) ? tree.nodes[id].left : tree.nodes[id].right;
  }
  return id;
}

Margins Predict(const Table& table, const Objective& objective, const Model& model) {
  Margins margins = StartingMargins(table, objective, model.base_score);
  for (const Tree& tree : model.trees) {
    for (size_t row = 0; row < table.rows(); ++row) {
      margins[tree.output][row] += tree.nodes[LeafOf(table, tree, row)].value;
    }
  }
  return margins;
}

double Score(const Table& table, const Objective& objective, const Metric& metric,
             const Margins& margins) {
  std::vector<double> terms;
  std::vector<double> weights;
  for (size_t row = 0; row < table.rows(); ++row) {
    std::vector<float> own;
    for (const std::vector<float>& output : margins) own.push_back(output[row]);
    const float weight = table.Weight(row);
    for (const Term& term : metric.Terms(objective, margins.size())) {
      terms.push_back(term.Weighted({1, own.size(), own.data(), &table.labels[row], &weight}, 0));
    }
    weights.push_back(weight);
  }
  const size_t terms_per_row = terms.size() / table.rows();
  return metric.FromMean(Sum(terms) / (Sum(weights) * static_cast<double>(terms_per_row)));
}

}  // namespace reproboost::reference
