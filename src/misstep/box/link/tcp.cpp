#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <utility>

#include "misstep/box/link/stream.hpp"
#include "misstep/box/link/transports.hpp"

namespace misstep::adapter {
namespace {

class TcpLink final : public StreamLink {
 public:
  explicit TcpLink(Descriptor socket) : StreamLink(Kind::kSocket, std::move(socket)) { turn_on(TCP_NODELAY); }

  Got read(Inbox& inbox) override {
    turn_on(TCP_QUICKACK);  // a server that replies in two writes would wait 40 ms for our acknowledgement
    return StreamLink::read(inbox);
  }

 private:
  void turn_on(int option) {
    const int on = 1;
    setsockopt(target(), IPPROTO_TCP, option, &on, sizeof on);
  }
};

}  // namespace

std::unique_ptr<Link> open_tcp(const Address& address, double seconds, const Budget& budget) {
  const auto attempt = [&] { return try_connect(address, SOCK_STREAM, seconds, budget); };
  return std::make_unique<TcpLink>(keep_trying(attempt, address.text(), seconds, budget));
}

}  // namespace misstep::adapter
