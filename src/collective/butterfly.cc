#include "src/collective/butterfly.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

// Up to this many, the extra steps of halving take longer than the bytes that they save.
constexpr size_t kShortWords = size_t{1} << 14;
// Packing adds a little to words that it cannot shorten.
constexpr size_t kMostWords = Mail::kLongestMessage / (2 * sizeof(int64_t));

std::optional<size_t> GuestOrHostOf(size_t rank, size_t workers) {
  const size_t other = rank ^ std::bit_floor(workers);
  return other < workers ? std::optional(other) : std::nullopt;
}

// Each message starts with its sender's step, and what that has heard of the others'. The way in is
// the same for every step, and at its end all have heard of all.
class Exchange {
 public:
  Exchange(size_t rank, Mail& mail, Step step, Reduction reduction)
      : rank_(rank),
        mail_(mail),
        kind_(step.kind),
        combining_(reduction == Reduction::kMax ? Unpacking::kMax : Unpacking::kAdd),
        agreement_(step.has_failed ? Agreement::kOneFailed : Agreement::kAll) {}

  Agreement agreement() const { return agreement_; }

  void Among(size_t workers, std::span<int64_t> words) {
    const size_t corners = std::bit_floor(workers);
    const std::optional<size_t> other = GuestOrHostOf(rank_, workers);
    if (other && rank_ >= corners) {
      Send(*other, words);
      return Receive(*other, Unpacking::kReplace, words);
    }
    if (other) Receive(*other, combining_, words);
    AlongEdges(corners / 2, words);
    if (other) Send(*other, words);
  }

 private:
  static constexpr size_t kHeadBytes = sizeof(uint64_t) + 1;

  // That of the bit, and those of all lower ones.
  void AlongEdges(size_t bit, std::span<int64_t> words) {
    if (bit == 0) return;
    const size_t other = rank_ ^ bit;
    if (bit == 1 || words.size() <= kShortWords) {
      Send(other, words);
      Receive(other, combining_, words);
      return AlongEdges(bit / 2, words);
    }
    const size_t half = words.size() / 4 * 2;  // Even, so that no lane mixes two kinds of words.
    std::span<int64_t> own = words.first(half);
    std::span<int64_t> theirs = words.subspan(half);
    if (rank_ > other) std::swap(own, theirs);
    Send(other, theirs);
    Receive(other, combining_, own);
    AlongEdges(bit / 2, own);
    if (agreement_ != Agreement::kAll) return;
    Send(other, own);
    Receive(other, Unpacking::kReplace, theirs);
  }

  void Send(size_t other, std::span<const int64_t> words) {
    Message message(kHeadBytes, static_cast<uint8_t>(agreement_));
    std::memcpy(message.data(), &kind_, sizeof(kind_));
    if (agreement_ == Agreement::kAll) Pack(words, message);
    mail_.Send(other, std::move(message));
  }

  void Receive(size_t other, Unpacking how, std::span<int64_t> words) {
    const Message message = mail_.Receive(other);
    const bool is_same =
        message.size() >= kHeadBytes && std::memcmp(message.data(), &kind_, sizeof(kind_)) == 0;
    if (!is_same) agreement_ = std::max(agreement_, Agreement::kOutOfStep);
    if (message.size() >= kHeadBytes)
      agreement_ = std::max(agreement_, static_cast<Agreement>(message[kHeadBytes - 1]));
    if (agreement_ == Agreement::kAll) Unpack(std::span(message).subspan(kHeadBytes), how, words);
  }

  size_t rank_;
  Mail& mail_;
  uint64_t kind_;
  Unpacking combining_;
  Agreement agreement_;
};

class ButterflyTransport final : public Transport {
 public:
  ButterflyTransport(size_t rank, size_t workers, std::weak_ptr<Mail> mail)
      : rank_(rank), workers_(workers), mail_(std::move(mail)) {}

  Agreement Reduce(Step step, std::span<int64_t> words, Reduction reduction) override {
    const std::shared_ptr<Mail> mail = mail_.lock();
    if (!mail) Fail(ErrorKind::kWorker, "worker ", rank_, " has left the others");
    Exchange exchange(rank_, *mail, step, reduction);
    do {
      const size_t count = std::min(words.size(), kMostWords);
      exchange.Among(workers_, words.first(count));
      words = words.subspan(count);
    } while (!words.empty() && exchange.agreement() == Agreement::kAll);
    return exchange.agreement();
  }

  bool can_overlook_a_loss() const override { return false; }

 private:
  size_t rank_;
  size_t workers_;
  std::weak_ptr<Mail> mail_;
};

}  // namespace

std::vector<size_t> NeighboursOf(size_t rank, size_t workers) {
  const size_t corners = std::bit_floor(workers);
  std::vector<size_t> neighbours;
  for (size_t bit = 1; bit < corners && rank < corners; bit *= 2) neighbours.push_back(rank ^ bit);
  if (const auto other = GuestOrHostOf(rank, workers)) neighbours.push_back(*other);
  return neighbours;
}

std::shared_ptr<Transport> Butterfly(size_t rank, size_t workers, std::weak_ptr<Mail> mail) {
  return std::make_shared<ButterflyTransport>(rank, workers, std::move(mail));
}

}  // namespace reproboost
