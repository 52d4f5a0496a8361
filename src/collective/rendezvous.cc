#include "src/collective/rendezvous.h"

#include <ifaddrs.h>
#include <net/if.h>

#include <algorithm>
#include <array>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/cancel_after.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <cstring>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using Address = asio::ip::address;

constexpr size_t kMostAddresses = 8;
constexpr std::chrono::seconds kTimeForOneAddress{4};  // TCP tries three times in that.

using Secret = std::array<uint32_t, 4>;

// How to reach a worker. Whoever calls it, or answers its call, must know its secret.
struct Card {
  Secret secret;
  uint32_t port;
  uint32_t address_count;  // 0 if it could not listen.
  std::array<asio::ip::address_v6::bytes_type, kMostAddresses> addresses;

  void Add(const Address& address) {
    if (address_count == kMostAddresses) return;
    addresses[address_count++] =
        (address.is_v4() ? make_address_v6(asio::ip::v4_mapped, address.to_v4()) : address.to_v6())
            .to_bytes();
  }

  // With some to spare for a busy host.
  std::chrono::seconds TimeToReach() const { return kTimeForOneAddress * (address_count + 3); }

  tcp::endpoint Endpoint(size_t index) const {
    const asio::ip::address_v6 address(addresses.at(index));
    return {
        address.is_v4_mapped() ? make_address_v4(asio::ip::v4_mapped, address) : Address(address),
        static_cast<uint16_t>(port)};
  }
};

struct Greeting {
  Secret secret;  // The other's.
  uint64_t rank;
};

// Those that another host might reach. They are of IPv6 only if there is none of IPv4.
std::vector<Address> AddressesOfHost() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return {};
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owned(first, freeifaddrs);
  std::vector<Address> v4;
  std::vector<Address> v6;
  for (const ifaddrs* one = first; one != nullptr; one = one->ifa_next) {
    if (one->ifa_addr == nullptr || (one->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP) continue;
    tcp::endpoint endpoint;
    if (one->ifa_addr->sa_family == AF_INET) {
      std::memcpy(endpoint.data(), one->ifa_addr, sizeof(sockaddr_in));
      v4.push_back(endpoint.address());
    } else if (one->ifa_addr->sa_family == AF_INET6) {
      std::memcpy(endpoint.data(), one->ifa_addr, sizeof(sockaddr_in6));
      if (!endpoint.address().to_v6().is_link_local()) v6.push_back(endpoint.address());
    }
  }
  return v4.empty() ? v6 : v4;
}

bool AreOnOneHost(Workers& workers, const std::vector<Address>& addresses) {
  std::string place = asio::ip::host_name();
  for (const Address& address : addresses) place += " " + address.to_string();
  return workers.AllHave(std::hash<std::string>()(place));
}

class Rendezvous {
 public:
  Rendezvous(Workers& workers, const std::string& toward)
      : rank_(workers.rank()), neighbours_(NeighboursOf(rank_, workers.count())) {
    const std::vector<Address> of_host = AddressesOfHost();
    const bool is_one_host = AreOnOneHost(workers, of_host);
    Card own{};
    std::random_device entropy;
    std::ranges::generate(own.secret, std::ref(entropy));
    try {
      if (!toward.empty()) {
        Listen({AddressToward(toward)}, own);
      } else {
        Listen(is_one_host ? std::vector<Address>{asio::ip::address_v4::loopback()} : of_host, own);
      }
    } catch (const std::runtime_error& error) {
      obstacle_ = Concat("worker ", rank_, " cannot listen: ", error.what());
    }
    for (const auto& one : workers.Gather<Card>({&own, 1})) cards_.push_back(one.front());
    const auto deaf = std::ranges::find(cards_, 0U, &Card::address_count);
    if (deaf != cards_.end() && !obstacle_)
      obstacle_ = Concat("worker ", deaf - cards_.begin(), " cannot listen");
  }

  // Of each two neighbours, the later calls the earlier.
  std::map<size_t, int> Connect(const Context& context) {
    if (obstacle_) Fail(ErrorKind::kWorker, *obstacle_);
    asio::co_spawn(io_, Accept(), asio::detached);
    for (const size_t other : neighbours_) {
      if (other < rank_) asio::co_spawn(io_, Call(other), asio::detached);
    }
    const auto deadline = std::chrono::steady_clock::now() + cards_[rank_].TimeToReach();
    while (linked_.size() < neighbours_.size()) {
      if (obstacle_) Fail(ErrorKind::kWorker, *obstacle_);
      if (std::chrono::steady_clock::now() > deadline)
        Fail(ErrorKind::kWorker, "no call reached worker ", rank_, " on port ", cards_[rank_].port);
      context.Poll();
      io_.run_one_for(std::chrono::milliseconds(50));
    }
    std::map<size_t, int> descriptors;
    for (auto& [other, socket] : linked_) descriptors[other] = socket.release();
    return descriptors;
  }

 private:
  // This sends nothing; it only asks for the route.
  Address AddressToward(const std::string& host) {
    asio::ip::udp::socket probe(io_);
    probe.connect(*asio::ip::udp::resolver(io_).resolve(host, "9").begin());
    return probe.local_endpoint().address();
  }

  void Listen(const std::vector<Address>& addresses, Card& card) {
    if (addresses.empty()) Reject("its host has no address");
    tcp::endpoint endpoint(addresses.front(), 0);
    if (addresses.size() > 1) endpoint = tcp::endpoint(endpoint.protocol(), 0);
    acceptor_ = tcp::acceptor(io_, endpoint);
    card.port = acceptor_.local_endpoint().port();
    for (const Address& address : addresses) card.Add(address);
  }

  asio::awaitable<void> Accept() {
    while (true) {
      tcp::socket socket = co_await acceptor_.async_accept(asio::use_awaitable);
      asio::co_spawn(io_, Answer(std::move(socket)), asio::detached);
    }
  }

  // A stranger, such as a port scanner, gets no answer and holds up no one.
  asio::awaitable<void> Answer(tcp::socket socket) {
    Greeting greeting{};
    const auto bytes = asio::buffer(&greeting, sizeof(greeting));
    co_await asio::async_read(socket, bytes, asio::use_awaitable);
    const size_t other = greeting.rank;
    if (greeting.secret != cards_[rank_].secret || std::ranges::count(neighbours_, other) == 0)
      co_return;
    greeting = {cards_[other].secret, rank_};
    co_await asio::async_write(socket, bytes, asio::use_awaitable);
    linked_.insert_or_assign(other, std::move(socket));
  }

  asio::awaitable<void> Call(size_t other) {
    const Card& card = cards_[other];
    std::string attempts;
    for (size_t index = 0; index < card.address_count; ++index) {
      const tcp::endpoint endpoint = card.Endpoint(index);
      tcp::socket socket(io_);
      Greeting greeting{card.secret, rank_};
      const auto bytes = asio::buffer(&greeting, sizeof(greeting));
      try {
        co_await socket.async_connect(endpoint,
                                      asio::cancel_after(kTimeForOneAddress, asio::use_awaitable));
        co_await asio::async_write(socket, bytes, asio::use_awaitable);
        co_await asio::async_read(socket, bytes,
                                  asio::cancel_after(card.TimeToReach(), asio::use_awaitable));
        if (greeting.secret != cards_[rank_].secret) Reject("another program answered");
        linked_.insert_or_assign(other, std::move(socket));
        co_return;
      } catch (const std::runtime_error&) {
        attempts += Concat(index == 0 ? "" : " or ", endpoint);
      }
    }
    obstacle_ = Concat("worker ", rank_, " cannot reach worker ", other, " at ", attempts);
  }

  size_t rank_;
  std::vector<size_t> neighbours_;
  std::vector<Card> cards_;
  std::optional<std::string> obstacle_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_{io_};
  std::map<size_t, tcp::socket> linked_;
};

}  // namespace

std::shared_ptr<Mail> OpenLinks(Workers& workers, const std::string& toward,
                                const Patience& patience, const Context& context) {
  auto rendezvous = std::make_unique<Rendezvous>(workers, toward);
  std::shared_ptr<Mail> mail;
  const auto meet = [&] {
    Butterfly(workers.rank(), workers.count(), mail)->Reduce({0}, {}, Reduction::kWrappingSum);
  };
  try {
    mail = OverSockets(workers.rank(), rendezvous->Connect(context), patience);
    rendezvous.reset();
    meet();  // One that lacks a link closes its others, so all learn of it.
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kWorker) throw;
    context.Warn(Concat("the workers could not connect to each other, as ", error.what(),
                        ". They use XGBoost's allreduce, which sends more, and can hang if one of ",
                        "them is lost. Open the ephemeral ports between them"));
    return nullptr;
  }
  // None goes on until all know that the links work, so a later loss never passes for a firewall.
  meet();
  return mail;
}

}  // namespace reproboost
