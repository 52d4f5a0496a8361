#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "src/c_api/boundary.h"
#include "src/c_api/dataset_api.h"
#include "src/c_api/reproboost.h"
#include "src/collective/frames.h"
#include "src/collective/rendezvous.h"
#include "src/collective/workers.h"
#include "src/data/join.h"

namespace rb = reproboost;
using rb::c_api::Guard;
using rb::c_api::Required;

struct RbWorkers {
  std::shared_ptr<rb::Workers> workers;
  std::shared_ptr<rb::Mail> links = nullptr;  // Only in the handle that opened them.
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

rb::Workers& WorkersOf(const RbWorkers* handle) { return *Required(handle, "workers").workers; }

std::shared_ptr<rb::Workers> Like(const rb::Workers& known,
                                  const std::shared_ptr<rb::Transport>& transport) {
  return std::make_shared<rb::Workers>(known.rank(), known.count(), transport);
}

}  // namespace

RbStatus RbWorkersCreate(const RbCollective* collective, RbWorkers** out) {
  return Guard([&] {
    RbWorkers*& handle = Required(out, "out");
    const RbCollective given = Required(collective, "collective");
    if (given.world_size < 1) rb::Reject("the world size is ", given.world_size);
    handle = new RbWorkers{std::make_shared<rb::Workers>(
        given.rank, given.world_size, rb::InFrames(given.world_size, ToAllreduce(given)))};
  });
}

RbStatus RbWorkersConnect(RbWorkers* workers, const RbLinkOptions* options, const RbHooks* hooks) {
  return Guard([&] {
    rb::Workers& known = WorkersOf(workers);
    const RbLinkOptions given = options == nullptr ? RbLinkOptions{} : *options;
    if (!(given.timeout >= 0)) rb::Reject("the timeout is ", given.timeout, " seconds");
    if (workers->links) rb::Reject("the workers are connected already");
    if (known.is_alone()) return;
    const rb::Hooks callers = rb::c_api::ToHooks(hooks);
    rb::Patience patience{.should_stop = callers.should_stop};
    if (given.timeout > 0) patience.timeout = std::chrono::duration<double>(given.timeout);
    const std::string toward = given.toward == nullptr ? "" : given.toward;
    workers->links = rb::OpenLinks(known, toward, patience, rb::Context(1, callers));
    if (workers->links)
      workers->workers = Like(known, rb::Butterfly(known.rank(), known.count(), workers->links));
  });
}

RbStatus RbWorkersRenew(const RbWorkers* workers, RbWorkers** out) {
  return Guard([&] {
    RbWorkers*& handle = Required(out, "out");
    const rb::Workers& known = WorkersOf(workers);
    handle = new RbWorkers{Like(known, known.transport())};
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
