#include "src/collective/links.h"

#include <algorithm>
#include <array>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

namespace asio = boost::asio;
using Seconds = std::chrono::duration<double>;

constexpr Seconds kLongestSilence{60};
// Silence is counted in our own beats, so that a pause of this process is not held against others.
constexpr int kBeatsOfSilence = 20;
constexpr Seconds kPollPeriod{0.05};
constexpr Seconds kLongestFarewell{2};

// Each side ends a link with one farewell or cause, and sends nothing after it.
enum class PacketKind : uint32_t { kMessage, kBeat, kFarewell, kCause };

struct Packet {
  struct Head {
    PacketKind kind;
    uint32_t size;
  };
  Head head;
  Message body;
};

struct Link {
  Link(size_t other_rank, asio::io_context& io, int descriptor)
      : rank(other_rank), socket(io, asio::ip::tcp::v4(), descriptor) {
    socket.set_option(asio::ip::tcp::no_delay(true));
  }

  size_t rank;
  // Only the serving thread touches these.
  asio::ip::tcp::socket socket;
  std::deque<Packet> outbox;
  int silent_beats = 0;
  bool is_ending = false;
  // These are under the mutex.
  std::deque<Message> inbox;
  bool has_left = false;
};

class Links final : public Mail {
 public:
  Links(size_t rank, const std::map<size_t, int>& sockets, Patience patience)
      : rank_(rank), patience_(std::move(patience)) {
    for (const auto& [other, descriptor] : sockets) {
      Link& link = links_.try_emplace(other, other, io_, descriptor).first->second;
      asio::co_spawn(io_, Listen(link), asio::detached);
    }
    asio::co_spawn(io_, Watch(), asio::detached);
    served_ = std::async(std::launch::async, [this] { io_.run(); });
  }

  // Closing a socket that has unread bytes could discard what we sent, so it awaits their
  // farewells.
  ~Links() override {  // NOLINT(bugprone-exception-escape): only if a few bytes are not to be had.
    asio::post(io_, [this] { EndAll(); });
    served_.wait_for(kLongestFarewell);
    io_.stop();
    served_.wait();
  }

  void Send(size_t rank, Message message) override {
    asio::post(io_, [this, &link = links_.at(rank), body = std::move(message)]() mutable {
      Queue(link, PacketKind::kMessage, std::move(body));
    });
  }

  Message Receive(size_t rank) override {
    Link& link = links_.at(rank);
    const auto deadline = std::chrono::steady_clock::now() + patience_.timeout;
    while (true) {
      std::unique_lock lock(mutex_);
      arrived_.wait_for(lock, kPollPeriod,
                        [&] { return !link.inbox.empty() || link.has_left || cause_; });
      if (!link.inbox.empty()) {
        Message message = std::move(link.inbox.front());
        link.inbox.pop_front();
        return message;
      }
      if (cause_) Fail(ErrorKind::kWorker, *cause_);
      const bool has_left = link.has_left;
      lock.unlock();
      if (has_left) {
        Lose(link, "it has left");
      } else if (patience_.should_stop && patience_.should_stop()) {
        Break(Concat("worker ", rank_, " was interrupted"));
        Fail(ErrorKind::kInterrupted, "interrupted");
      } else if (std::chrono::steady_clock::now() > deadline) {
        Break(Concat("worker ", rank_, " has waited ", patience_.timeout.count(),
                     " s for the others, which is the timeout. To change it, give dmlc_timeout to ",
                     "reproboost.CommunicatorContext, or timeout to coll_cfg"));
      }
    }
  }

 private:
  // These two serve any thread. The first cause stays.
  void Break(const std::string& cause) {
    const std::scoped_lock lock(mutex_);
    if (cause_) return;
    cause_ = cause;
    arrived_.notify_all();
    asio::post(io_, [this] { EndAll(); });
  }
  void Lose(const Link& link, const std::string& why) {
    Break(Concat("worker ", rank_, " lost contact with worker ", link.rank, ": ", why));
  }

  // With the cause if there is one, or the others would blame this worker.
  void EndAll() {
    std::unique_lock lock(mutex_);
    const PacketKind kind = cause_ ? PacketKind::kCause : PacketKind::kFarewell;
    const std::string cause = cause_.value_or("");
    lock.unlock();
    is_ending_ = true;
    beat_.cancel();
    for (auto& [rank, link] : links_) Queue(link, kind, {cause.begin(), cause.end()});
  }

  void Queue(Link& link, PacketKind kind, Message body) {
    if (link.is_ending) return;
    link.is_ending = kind >= PacketKind::kFarewell;
    link.outbox.push_back({{kind, static_cast<uint32_t>(body.size())}, std::move(body)});
    if (link.outbox.size() == 1) asio::co_spawn(io_, Write(link), asio::detached);
  }

  // If it fails, so does the reading, which reports that.
  static asio::awaitable<void> Write(Link& link) {
    for (; !link.outbox.empty(); link.outbox.pop_front()) {
      const Packet& packet = link.outbox.front();
      const std::array parts{asio::buffer(&packet.head, sizeof(packet.head)),
                             asio::buffer(packet.body)};
      co_await asio::async_write(link.socket, parts, asio::use_awaitable);
    }
  }

  asio::awaitable<void> Listen(Link& link) {
    // Any byte is a sign of life, as a heartbeat may be stuck behind a long message.
    const auto until_full = [&link](boost::system::error_code error, size_t /*so_far*/) {
      link.silent_beats = 0;
      return error ? 0 : kLongestMessage;
    };
    try {
      for (Packet packet{}; packet.head.kind < PacketKind::kFarewell;) {
        co_await asio::async_read(link.socket, asio::buffer(&packet.head, sizeof(packet.head)),
                                  until_full, asio::use_awaitable);
        if (packet.head.size > kLongestMessage || packet.head.kind > PacketKind::kCause)
          Reject("its message is damaged");
        packet.body = Message(packet.head.size);
        co_await asio::async_read(link.socket, asio::buffer(packet.body), until_full,
                                  asio::use_awaitable);
        Deliver(link, packet.head.kind, std::move(packet.body));
      }
    } catch (const boost::system::system_error&) {
      Lose(link, "the connection has closed, as when a process dies");
    } catch (const std::exception& error) {
      Lose(link, error.what());
    }
  }

  void Deliver(Link& link, PacketKind kind, Message body) {
    if (kind == PacketKind::kBeat) return;
    if (kind == PacketKind::kCause) return Break({body.begin(), body.end()});
    if (kind == PacketKind::kFarewell) Queue(link, kind, {});
    {
      const std::scoped_lock lock(mutex_);
      link.has_left = kind == PacketKind::kFarewell;
      if (!link.has_left) link.inbox.push_back(std::move(body));
    }
    arrived_.notify_all();
  }

  asio::awaitable<void> Watch() {
    const Seconds silence = std::min(patience_.timeout / 2, kLongestSilence);
    while (!is_ending_) {
      beat_.expires_after(std::chrono::ceil<std::chrono::milliseconds>(silence / kBeatsOfSilence));
      co_await beat_.async_wait(asio::use_awaitable);
      for (auto& [rank, link] : links_) {
        Queue(link, PacketKind::kBeat, {});
        if (link.is_ending || ++link.silent_beats < kBeatsOfSilence) continue;
        Lose(link, Concat("it has been silent for ", silence.count(), " s"));
        link.socket.close();
      }
    }
  }

  size_t rank_;
  Patience patience_;
  asio::io_context io_{1};
  asio::steady_timer beat_{io_};
  bool is_ending_ = false;
  std::map<size_t, Link> links_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::optional<std::string> cause_;
  std::future<void> served_;
};

}  // namespace

std::shared_ptr<Mail> OverSockets(size_t rank, const std::map<size_t, int>& sockets,
                                  Patience patience) {
  return std::make_shared<Links>(rank, sockets, std::move(patience));
}

}  // namespace reproboost
