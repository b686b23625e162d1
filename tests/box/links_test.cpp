// Each transport, against a server that numbers the messages of a connection.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "box/rig.hpp"
#include "misstep/base/process.hpp"
#include "misstep/box/network.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

class Links : public testing::Test {
 protected:
  static std::string script() { return std::filesystem::absolute("tests/box/counter.py"); }

  /// `arguments` follow the server's kind and place.
  BoxOptions served(const std::string& kind, const std::string& keys, const std::string& arguments = "") {
    const char* const place = kind == "unix" || kind == "serial" ? "${scratch}/link" : "${port}";
    return {.adapter = files_.add("a.toml",
                                  fmt::format("server.command = ['/usr/bin/python3', '{}', '{}', '{}'{}]\n{}",
                                              script(), kind, place, arguments, keys)),
            .reply_seconds = 20,
            .start_seconds = 60};
  }

  /// Writes a certificate for `subject` and its key to `file`.
  void certify(const std::string& file, const std::string& subject = "IP:127.0.0.1") {
    const Outcome made =
        run_command({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=" + file,
                     "-addext", "subjectAltName=" + subject, "-keyout", "/dev/stdout"});
    ASSERT_EQ(made.status, 0) << made.err;
    files_.add(file, made.out);
  }

  Files files_;
};

TEST_F(Links, ADatagramIsAFrameAndAResetIsANewPeer) {
  Rig system(served("udp", "udp = '127.0.0.1:${port}'\ninputs = { '*' = '${input}', c = \"1\\n2\" }"));
  EXPECT_EQ(system.run("abc"), "1a 2b 31 2");
  for (int run = 0; run < 500; ++run) ASSERT_EQ(system.run("a"), "1a");
  const std::string nobody = files_.add("a.toml", fmt::format("udp = '127.0.0.1:{}'", free_port()));
  EXPECT_THAT(objection({.adapter = nobody}, "a"), HasSubstr("Connection refused"));
}

TEST_F(Links, ACrashBehindUdpIsNotSilence) {
  files_.add("s.py",
             "import socket, sys\ns = socket.socket(type=socket.SOCK_DGRAM)\n"
             "s.bind(('127.0.0.1', int(sys.argv[1])))\ns.recv(9)\nsys.exit(1)");
  const std::string keys =
      "udp = '127.0.0.1:${port}'\nserver.command = ['python3', '-S', 's.py', '${port}']\n";
  EXPECT_EQ(Rig({.adapter = files_.add("a.toml", keys + "reply.silence = 0.05")}).run("ab"), "CRASH CRASH");
}

TEST_F(Links, AUnixSocketAndASerialLineAreStreams) {
  EXPECT_EQ(Rig(served("unix", "unix = '${scratch}/link'")).run("ab"), "1a 2b");
  EXPECT_EQ(Rig(served("serial", "serial = '${scratch}/link'\nbaud = 9600")).run("ab"), "9600a 9600b");
  EXPECT_THAT(objection({.adapter = files_.add("a.toml", "serial = 'a.toml'")}, "a"),
              HasSubstr("no terminal device"));
}

TEST_F(Links, WebSocketSendsTextAndBytesAndJoinsFragments) {
  certify("server.pem");
  const std::string keys = "headers.Origin = '@o'\ninputs = { a = 'x', b.hex = 'ff', c = 'quit' }\n";
  EXPECT_EQ(Rig(served("ws", "websocket = 'ws://127.0.0.1:${port}/p?q'\n" + keys)).run("abca"),
            R"(1/p?q@o:'x' 2/p?q@o:b'\xff' CLOSED CLOSED)");
  EXPECT_EQ(Rig(served("wss", "websocket = 'wss://127.0.0.1:${port}'\ntls.ca = 'server.pem'\n" + keys,
                       ", 'server.pem'"))
                .run("a"),
            "1/@o:'x'");
  EXPECT_THAT(objection(served("tcp", "websocket = 'ws://127.0.0.1:${port}'"), "a"),
              HasSubstr("the answer is not HTTP"));
}

TEST_F(Links, TlsChecksTheIssuerAndTheName) {
  certify("server.pem");
  certify("named.pem", "DNS:lamp.test");
  const auto attempt = [&](const std::string& tls, const std::string& certificate) {
    const BoxOptions options =
        served("tls", "tcp = '127.0.0.1:${port}'\n[tls]\n" + tls, ", '" + certificate + "'");
    std::string outputs;
    return error_of([&] { outputs = Rig(options).run("ab"); }) + outputs;
  };
  EXPECT_THAT(attempt("", "server.pem"), HasSubstr("certificate is refused"));
  EXPECT_THAT(attempt("ca = 'named.pem'", "server.pem"), HasSubstr("certificate is refused"));
  EXPECT_THAT(attempt("ca = 'named.pem'", "named.pem"), HasSubstr("IP address mismatch"));
  EXPECT_THAT(attempt("ca = 'named.pem'\nname = 'other.test'", "named.pem"), HasSubstr("hostname mismatch"));
  EXPECT_EQ(Rig(served("tls",
                       "tcp = '127.0.0.1:${port}'\ntls = { ca = 'named.pem', name = 'lamp.test', cert = "
                       "'server.pem' }",
                       ", 'named.pem', 'server.pem'"))
                .run("ab"),
            "1a 2b");
}

TEST_F(Links, HttpTakesTheSameTlsTable) {
  certify("server.pem");
  const auto service = [&](const std::string& tls) {
    return served("https", "http = 'http://127.0.0.1:${port}'\ninputs.'*' = '/'\n[tls]\n" + tls,
                  ", 'server.pem'");
  };
  EXPECT_EQ(Rig(service("ca = 'server.pem'")).run("a"), "204");
  EXPECT_THAT(objection(service(""), "a"), HasSubstr("certificate"));
}

TEST_F(Links, StartTlsFollowsAReplyThatAgrees) {
  certify("server.pem");
  Rig system(served("starttls", R"toml(tcp = "127.0.0.1:${port}"
    tls = { ca = "server.pem", at_start = false }
    inputs = { a = "a", b = { text = "STARTTLS", starttls = true }, c = { text = "STARTTLS", starttls = '^1' } })toml",
                    ", 'server.pem'"));
  EXPECT_EQ(system.run("ba"), "1STARTTLS 2a");
  EXPECT_EQ(system.run("ca"), "1STARTTLS 2a");
  EXPECT_EQ(system.run("ac"), "1a refused");
  EXPECT_EQ(system.run("aba"), "1a refused+CLOSED CLOSED");
  EXPECT_THAT(system.diagnostics(), HasSubstr("the TLS handshake failed"));
}

TEST_F(Links, OtherConnectionsJoinTheOutputAndCanBeClosed) {
  for (const char* reply : {"linger = 0.2", "silence = 0.2"}) {
    Rig system(served("tcp", fmt::format(R"toml(tcp = "127.0.0.1:${{port}}"
      connections = ["x", "y"]
      reset.send = {{ on = "y", text = "hi" }}
      reply = {{ {}, empty = "-" }}
      inputs = {{ a = "say", b.close = true, c = {{ on = "y", text = "quit" }} }})toml",
                                         reply)));
    EXPECT_EQ(system.run("abbac"), "1say+y:heard y:left - 1say+y:heard CLOSED") << reply;
  }
}

TEST_F(Links, ListedAddressesAreTheCopies) {
  const std::string first = std::to_string(free_port());
  const Process server({{"/usr/bin/python3", script(), "tcp", first}}, {});
  const std::string dead = fmt::format("127.0.0.1:{}", free_port());
  const std::string adapter = files_.add("a.toml", fmt::format("tcp = ['127.0.0.1:{}', '{}']", first, dead));
  EXPECT_EQ(Rig({.adapter = adapter, .reply_seconds = 30}).run("a"), "1a");

  const System system({.adapter = adapter, .reply_seconds = 0.05});
  EXPECT_EQ(system.listed_copies(), 2U);
  EXPECT_THAT(error_of([&] { system.open({}, 2, Budget())[1]->reset(); }),
              HasSubstr("cannot connect to " + dead));
  EXPECT_THAT(error_of([&] { std::ignore = system.open({}, 3, Budget()); }), HasSubstr("this lists 2"));
}

}  // namespace
}  // namespace misstep
