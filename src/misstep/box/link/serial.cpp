#include <fcntl.h>
#include <fmt/core.h>
#include <termios.h>

#include <cerrno>
#include <map>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/link/stream.hpp"
#include "misstep/box/link/transports.hpp"

namespace misstep::adapter {
namespace {

const std::map<int, speed_t>& serial_speeds() {
  static const std::map<int, speed_t> kSpeeds{
      {300, B300},         {600, B600},         {1200, B1200},       {2400, B2400},
      {4800, B4800},       {9600, B9600},       {19200, B19200},     {38400, B38400},
      {57600, B57600},     {115200, B115200},   {230400, B230400},   {460800, B460800},
      {500000, B500000},   {576000, B576000},   {921600, B921600},   {1000000, B1000000},
      {1500000, B1500000}, {2000000, B2000000}, {3000000, B3000000}, {4000000, B4000000}};
  return kSpeeds;
}

}  // namespace

bool is_baud_rate(int baud) { return serial_speeds().contains(baud); }

std::unique_ptr<Link> open_serial(const SerialLine& line) {
  const auto require = [&line](bool done) {
    if (done) return;
    throw NoVerdict(fmt::format("cannot open the serial line {}: {}", printable(line.path),
                                errno == ENOTTY ? "it is no terminal device" : system_message(errno)));
  };
  Descriptor device(open(line.path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  termios mode{};
  require(device && tcgetattr(device.get(), &mode) == 0);
  cfmakeraw(&mode);
  mode.c_cflag = (mode.c_cflag | CLOCAL | CREAD) & ~tcflag_t{CSTOPB | CRTSCTS};
  mode.c_iflag &= ~tcflag_t{IXOFF};
  if (line.baud != 0) cfsetspeed(&mode, serial_speeds().at(line.baud));
  require(tcsetattr(device.get(), TCSANOW, &mode) == 0);
  if (!line.keep_input) tcflush(device.get(), TCIFLUSH);
  return std::make_unique<StreamLink>(StreamLink::Kind::kOther, std::move(device));
}

}  // namespace misstep::adapter
