#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "src/c_api/boundary.h"
#include "src/c_api/dataset_api.h"
#include "src/c_api/reproboost.h"
#include "src/collective/workers.h"
#include "src/data/join.h"

namespace rb = reproboost;
using rb::c_api::Guard;
using rb::c_api::Required;

struct RbWorkers {
  std::shared_ptr<rb::Workers> workers;
};

namespace {

// XGBoost's numbers for them.
constexpr int kInt64 = 7;
constexpr int kUInt64 = 11;
constexpr int kMax = 0;
constexpr int kSum = 2;

rb::Allreduce ToAllreduce(RbCollective collective) {
  if (collective.allreduce == nullptr || collective.last_error == nullptr) {
    rb::Reject("argument 'collective' lacks a function");
  }
  return [=](std::span<int64_t> words, rb::Reduction reduction) {
    const bool is_max = reduction == rb::Reduction::kMax;
    const int type = is_max ? kInt64 : kUInt64;
    if (collective.allreduce(words.data(), words.size(), type, is_max ? kMax : kSum) == 0) return;
    const std::string_view reason = collective.last_error();
    rb::Fail(rb::ErrorKind::kWorker, "worker ", collective.rank,
             " lost contact with another, which has died, left or timed out. XGBoost says: ",
             reason.substr(0, reason.find("Stack trace")));
  };
}

rb::Workers& WorkersOf(RbWorkers* handle) { return *Required(handle, "workers").workers; }

}  // namespace

RbStatus RbWorkersCreate(const RbCollective* collective, RbWorkers** out) {
  return Guard([&] {
    RbWorkers*& handle = Required(out, "out");
    const RbCollective given = Required(collective, "collective");
    if (given.world_size < 1) rb::Reject("the world size is ", given.world_size);
    handle = new RbWorkers{
        std::make_shared<rb::Workers>(given.rank, given.world_size, ToAllreduce(given))};
  });
}

RbStatus RbWorkersJoin(RbWorkers* workers, const RbDataset* share, RbDataset** out) {
  return Guard([&] {
    RbDataset*& handle = Required(out, "out");
    handle = new RbDataset(
        rb::Join(*Required(share, "share").dataset, Required(workers, "workers").workers));
  });
}

RbStatus RbWorkersRequireSame(RbWorkers* workers, const RbParam* params, size_t param_count) {
  return Guard(
      [&] { WorkersOf(workers).RequireSame(rb::c_api::ToParamTexts(params, param_count)); });
}

RbStatus RbWorkersFinish(RbWorkers* workers, const char* failure) {
  return Guard([&] {
    WorkersOf(workers).Finish(failure == nullptr ? std::nullopt
                                                 : std::optional<std::string>(failure));
  });
}

void RbWorkersFree(RbWorkers* workers) { delete workers; }
