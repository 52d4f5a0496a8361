// The trees of a round's outputs do not depend on one another. On a small table, threads gain more
// by each growing whole trees, in a *lane* of its own, than by sharing every level.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "src/tree/grower.h"

namespace reproboost {

// Where a tree is grown.
struct Lane {
  Workspace& workspace;
  Grower& grower;
};

class Lanes {
 public:
  using MakeGrower = std::function<std::unique_ptr<Grower>(Workspace&, const Context&)>;

  // Null unless they pay, and the back end has them. The references must outlive them.
  static std::unique_ptr<Lanes> Open(Workspace& workspace, size_t outputs,
                                     const MakeGrower& make_grower, const Context& context);

  Lanes(size_t outputs, const Context& context) : outputs_(outputs), context_(context) {}

  size_t size() const { return lanes_.size(); }
  // Calls grow(output, lane) on each, in parallel.
  void ForEachOutput(const std::function<void(size_t, Lane)>& grow);

 private:
  struct Own {
    std::vector<std::string> warnings;  // Until the calling thread passes them on.
    Context context{1, {nullptr, [this](const std::string& text) { warnings.push_back(text); }}};
    std::unique_ptr<Workspace> workspace;
    std::unique_ptr<Grower> grower;
  };

  size_t outputs_;
  const Context& context_;
  std::vector<std::unique_ptr<Own>> lanes_;
  std::set<std::string> warned_;
};

}  // namespace reproboost
