#include "src/conformance/problems/thread_workers.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <numeric>
#include <thread>
#include <utility>

#include "src/collective/butterfly.h"

namespace reproboost {
namespace {

struct Mailboxes {
  std::mutex mutex;
  std::condition_variable arrived;
  std::map<std::pair<size_t, size_t>, std::deque<Message>> by_sender_and_receiver;
};

class MailInMemory final : public Mail {
 public:
  MailInMemory(size_t rank, Mailboxes& boxes) : rank_(rank), boxes_(boxes) {}

  size_t bytes_sent() const { return bytes_sent_; }

  void Send(size_t rank, Message message) override {
    bytes_sent_ += message.size();
    const std::scoped_lock lock(boxes_.mutex);
    boxes_.by_sender_and_receiver[{rank_, rank}].push_back(std::move(message));
    boxes_.arrived.notify_all();
  }

  Message Receive(size_t rank) override {
    std::unique_lock lock(boxes_.mutex);
    std::deque<Message>& box = boxes_.by_sender_and_receiver[{rank, rank_}];
    boxes_.arrived.wait(lock, [&] { return !box.empty(); });
    Message message = std::move(box.front());
    box.pop_front();
    return message;
  }

 private:
  size_t rank_;
  Mailboxes& boxes_;
  size_t bytes_sent_ = 0;
};

}  // namespace

std::vector<WorkerOutcome> RunWorkers(size_t count, const WorkerTask& work) {
  Mailboxes boxes;
  std::vector<WorkerOutcome> outcomes(count);
  const auto run = [&](size_t rank) {
    const auto mail = std::make_shared<MailInMemory>(rank, boxes);
    const auto workers = std::make_shared<Workers>(rank, count, Butterfly(rank, count, mail));
    try {
      outcomes[rank].result = work(workers);
      workers->Finish(std::nullopt);
    } catch (const std::exception& error) {
      outcomes[rank].result = error.what();
      workers->Finish(error.what());
    }
    outcomes[rank].bytes = mail->bytes_sent();
  };
  std::vector<std::thread> threads;
  for (size_t rank = 0; rank < count; ++rank) threads.emplace_back(run, rank);
  for (std::thread& thread : threads) thread.join();
  return outcomes;
}

std::vector<Table> Shares(const Table& table, const std::vector<size_t>& weights) {
  const std::vector<size_t> order = RandomOrder(table.rows(), weights.size());
  const size_t parts = std::reduce(weights.begin(), weights.end());
  std::vector<Table> shares;
  for (size_t seen = 0; const size_t weight : weights) {
    const size_t begin = table.rows() * seen / parts;
    seen += weight;
    const size_t end = table.rows() * seen / parts;
    std::vector<size_t> rows(order.begin() + begin, order.begin() + end);
    if (!table.qid.empty()) {
      rows = WithQueriesInOrder(table, order);
      std::erase_if(rows, [&](size_t row) {
        const size_t part = static_cast<size_t>(table.qid[row]) % parts;
        return part < seen - weight || part >= seen;
      });
    }
    shares.push_back(Reordered(table, rows));
  }
  return shares;
}

}  // namespace reproboost
