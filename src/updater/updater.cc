// The tree updaters: XGBoost runs the loop and the objective, and the engine grows each tree.
#include <xgboost/c_api.h>
#include <xgboost/gradient.h>
#include <xgboost/json.h>
#include <xgboost/logging.h>
#include <xgboost/tree_updater.h>

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "src/boost/open_backend.h"
#include "src/boost/tree_builder.h"
#include "src/runtime/float_environment.h"
#include "src/updater/host_matrix.h"
#include "src/updater/host_params.h"
#include "src/updater/host_tree.h"

namespace reproboost::updater {
namespace {

using Positions = xgboost::HostDeviceVector<xgboost::bst_node_t>;

constexpr const char* kOnCpuName = "grow_reproboost";
constexpr const char* kOnGpuName = "grow_reproboost_cuda";

void Warn(const std::string& message) { LOG(WARNING) << message; }

// The parameters that a builder is made with.
std::string FixedPart(Params params) {
  params.tree = {};
  std::string text = Concat(params.threads, " ", params.device.cuda_ordinal.value_or(-1));
  for (const auto& [name, value] : params.ModelTexts()) text.append(" ").append(value);
  return text;
}

// One matrix, cut and binned.
class Prepared {
 public:
  Prepared(xgboost::DMatrix& matrix, const Params& params)
      : state_(matrix),
        fixed_params_(FixedPart(params)),
        context_(params.threads, {nullptr, Warn}),
        backend_(OpenBackend(params.device, context_)),
        dataset_(DatasetOf(matrix, context_)),
        builder_(params, dataset_, 1, *backend_, context_),
        g_(dataset_.rows()),
        h_(dataset_.rows()) {
    // As one text, since a wheel has its own C++ library, and this stream belongs to XGBoost's.
    LOG(INFO) << Concat("reproboost has cut and binned ", dataset_.rows(), " rows on ",
                        backend_->Implementation());
  }

  bool IsFreed() const { return state_.IsFreed(); }
  bool Serves(const xgboost::DMatrix& matrix, const Params& params) const {
    return state_.Describes(matrix) && fixed_params_ == FixedPart(params);
  }

  // Rows of weight zero are absent, though some objectives give them a tiny hessian.
  void SetGradients(const std::vector<xgboost::GradientPair>& pairs) {
    if (pairs.size() != dataset_.rows())
      Reject("there are ", pairs.size(), " gradients for ", dataset_.rows(), " rows");
    const RowView data = dataset_.view();
    context_.ParallelForChunks({0, pairs.size()}, kChunkRows, [&](Range rows, size_t /*thread*/) {
      for (size_t row = rows.begin; row < rows.end; ++row) {
        const bool counts = data.Weight(row) != 0;
        g_[row] = counts ? pairs[row].GetGrad() : 0;
        h_[row] = counts ? pairs[row].GetHess() : 0;
      }
    });
    builder_.workspace().SetGradients(0, g_, h_);
  }

  void Grow(const TreeParams& params, TreeKey key, xgboost::RegTree& tree, Positions& positions) {
    const GrownTree grown = builder_.Grow(0, params, key);
    CopyTree(grown.tree, tree);
    // Rows of weight zero are in arbitrary leaves. Given no positions, XGBoost runs the new tree.
    if (dataset_.weighted_rows() < dataset_.rows()) return;
    const std::vector<uint32_t> leaves = builder_.workspace().ReadLeaves(grown.binned);
    positions.Resize(leaves.size());
    std::ranges::transform(leaves, positions.HostVector().begin(),
                           [&](uint32_t leaf) { return grown.written_ids[leaf]; });
  }

 private:
  static constexpr size_t kChunkRows = 16384;

  MatrixState state_;
  std::string fixed_params_;
  Context context_;
  std::unique_ptr<Backend> backend_;
  Dataset dataset_;
  TreeBuilder builder_;
  std::vector<float> g_;
  std::vector<float> h_;
};

class Updater final : public xgboost::TreeUpdater {
 public:
  Updater(const xgboost::Context* context, bool on_gpu) : TreeUpdater(context), on_gpu_(on_gpu) {}

  // Any later set_param, such as a schedule's, makes XGBoost forget `updater` and replace one that
  // does not have the name of its default. So this answers to that name, and saves its own.
  const char* Name() const override {
    return ctx_->IsCUDA() ? "grow_gpu_hist" : "grow_quantile_histmaker";
  }

  void Configure(const xgboost::Args& arguments) override {
    if (std::ranges::count(arguments, xgboost::Args::value_type("updater", Name())) != 0) {
      Reject("this Booster uses ", OwnName(), "; to go on with ", Name(),
             ", save its model and load that");
    }
    own_.UpdateAllowUnknown(arguments);
  }

  void LoadConfig(const xgboost::Json& in) override {
    xgboost::FromJson(in[kSection], &own_);
    // Release 0.1.0 saved none.
    if (!xgboost::get<const xgboost::Object>(in[kSection]).contains("algorithm_version")) {
      own_.algorithm_version = 1;
    }
  }

  void SaveConfig(xgboost::Json* out) const override {
    (*out)["name"] = xgboost::String(OwnName());
    (*out)[kSection] = xgboost::ToJson(own_);
  }

  void Update(const xgboost::tree::TrainParam* tree_params, xgboost::GradientContainer* gradients,
              xgboost::DMatrix* matrix, xgboost::common::Span<Positions> positions,
              const std::vector<xgboost::RegTree*>& trees) override {
    const ScopedFloatEnvironment environment;
    if (trees.front()->IsMultiTarget()) {
      Fail(ErrorKind::kUnsupported,
           "the updater does not grow vector leaves; use multi_strategy=one_output_per_tree");
    }
    if (XGCommunicatorIsDistributed() != 0)
      Fail(ErrorKind::kUnsupported, "the updater does not run across workers");
    const Params params = ParamsFor(*tree_params);
    Prepared& prepared = Prepare(*matrix, params);
    prepared.SetGradients(gradients->FullGradOnly()->Data()->ConstHostVector());
    // An updater is not told the round. A key from the gradients would repeat for ever after a
    // round that changes nothing.
    const uint64_t draw = ctx_->Rng()();
    for (size_t index = 0; index < trees.size(); ++index) {
      prepared.Grow(params.tree, {draw, index}, *trees[index], positions[index]);
    }
  }

 private:
  static constexpr const char* kSection = "reproboost_param";

  const char* OwnName() const { return on_gpu_ ? kOnGpuName : kOnCpuName; }

  Params ParamsFor(const xgboost::tree::TrainParam& tree_params) const {
    if (!on_gpu_ && (ctx_->IsCUDA() || own_.cuda_ordinal >= 0)) {
      Reject("grow_reproboost runs on the CPU; for a GPU, use updater=grow_reproboost_cuda");
    }
    const int ordinal =
        own_.cuda_ordinal >= 0 ? own_.cuda_ordinal : std::max<int>(ctx_->Ordinal(), 0);
    ParamTexts texts = TextsOf(tree_params);
    texts.insert(texts.end(), {{"feature_order", own_.feature_order},
                               {"algorithm_version", std::to_string(own_.algorithm_version)},
                               {"nthread", std::to_string(ctx_->Threads())},
                               {"device", on_gpu_ ? Concat("cuda:", ordinal) : "cpu"}});
    return ParseParams(texts);
  }

  Prepared& Prepare(xgboost::DMatrix& matrix, const Params& params) {
    std::erase_if(prepared_, [&](const auto& entry) {
      return entry.first == &matrix ? !entry.second.Serves(matrix, params) : entry.second.IsFreed();
    });
    return prepared_.try_emplace(&matrix, matrix, params).first->second;
  }

  bool on_gpu_;
  UpdaterParam own_;
  std::map<const xgboost::DMatrix*, Prepared> prepared_;
};

template <bool kOnGpu>
xgboost::TreeUpdater* MakeUpdater(const xgboost::Context* context,
                                  const xgboost::ObjInfo* /*task*/) {
  return new Updater(context, kOnGpu);
}

// NOLINTBEGIN
XGBOOST_REGISTER_TREE_UPDATER(Reproboost, kOnCpuName)
    .describe("Grows trees from exact cuts and exact sums.")
    .set_body(MakeUpdater<false>);
XGBOOST_REGISTER_TREE_UPDATER(ReproboostCuda, kOnGpuName)
    .describe("Grows the same trees as grow_reproboost, on a GPU.")
    .set_body(MakeUpdater<true>);
// NOLINTEND

}  // namespace
}  // namespace reproboost::updater
