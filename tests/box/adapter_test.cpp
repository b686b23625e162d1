#include "misstep/box/adapter/adapter.hpp"

#include <gmock/gmock.h>

#include "box/system.hpp"
#include "misstep/box/fingerprint.hpp"

namespace misstep {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::MatchesRegex;

class AdapterFile : public testing::Test {
 protected:
  BoxOptions adapter(const std::string& text) { return {.adapter = files_.add("adapter.toml", text)}; }
  /// An adapter for a shell script.
  BoxOptions script(const std::string& lines, const std::string& keys) {
    files_.add("system.sh", lines);
    return adapter("command = ['sh', 'system.sh', '${scratch}']\n" + keys);
  }
  /// An adapter for a server on which `handle(client)` serves each connection.
  BoxOptions server(const std::string& handle, const std::string& keys) {
    files_.add("server.py", "import os, socket, sys\n" + handle + R"py(
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
print("up")
while True:
    with listener.accept()[0] as client: handle(client)
)py");
    return adapter("tcp = '127.0.0.1:${port}'\nserver.command = ['python3', '-S', 'server.py', '${port}']\n" +
                   keys);
  }

  Files files_;
};

TEST_F(AdapterFile, MapsInputsToBytesAndRepliesToOutputs) {
  System system(adapter(R"toml(command = ["cat"]
    outputs = [{ match = '^(?P<code>\d+) (\w+)', name = "${2}_${code}" }, '^key (\w+)']
    [inputs]
    a = "404 lost for ever"
    b = { hex = "ff 'x' 0a" }
    "*" = "key ${input}")toml"));
  EXPECT_EQ(system.run("abc"), "lost_404 \\xffx c");
}

TEST_F(AdapterFile, ListsItsInputsInOrder) {
  const BoxOptions options = adapter("command = ['cat']\n[inputs]\nz = '1'\n'ACK(V,0)' = '2'\na = '3'");
  EXPECT_THAT(box_inputs(options).all(), testing::ElementsAre("z", "ACK(V,0)", "a"));
  EXPECT_FALSE(box_has_probe(options));
  EXPECT_THAT(objection(options, ""),
              HasSubstr("adapter.toml:3: [inputs] does not say what to send for: b, c"));
}

TEST_F(AdapterFile, EndsRepliesAtAMarkerAPromptOrSilence) {
  const std::string lines =
      "while read x; do case $x in a) echo z; echo y >&2;; b) ;; c) echo x; exit 1;; *) echo $x;; esac; done";
  EXPECT_EQ(
      System(script(lines,
                    "merge_errors = true\nreply = { marker = '@', until = '@', empty = 'ok', sort = true }"))
          .run("abc"),
      "y+z ok x+CRASH");
  EXPECT_EQ(System(script("read x; printf '1\n2'; read x", "reply.silence = 0.1")).run("a"), "1+2");
  EXPECT_EQ(System(script("printf 'Hi\n> '; while read x; do printf '%s\n> ' $x; done",
                          "greeting = 'Hi'\nreply.ends = '> $'\noutputs = ['\\w+']"))
                .run("ab"),
            "a b");
}

TEST_F(AdapterFile, RefusesBytesOutsideAReply) {
  EXPECT_THAT(objection(script("echo hello; sleep 0.1; cat", ""), "ab"), HasSubstr("name its `greeting`"));
  EXPECT_THAT(objection(script("read x; echo 1; sleep 0.05; echo 2; cat", ""), "a"),
              HasSubstr("outside any reply"));
  EXPECT_THAT(objection(script("read x; echo; read x; printf 1; cat", "reply_timeout = 0.2"), "aa"),
              HasSubstr("does not end"));
  EXPECT_THAT(objection(script("read x; yes", "reply.until = 'n'"), "a"), HasSubstr("does not end within"));
}

TEST_F(AdapterFile, CapturesAndForgetsValues) {
  System system(adapter(R"toml(command = ["cat"]
    variables.id = "none"
    capture.id = 'id=(\d+)'
    reset = { by = "send", send = "reset" }
    inputs = { a = "id=7", b = "use-${id}", c = "${token}" })toml"));
  EXPECT_EQ(system.run("babc"), "use-none id=7 use-7 TOKEN");
  EXPECT_EQ(system.run("b"), "use-none");
}

TEST_F(AdapterFile, ACapturedLineBreakCannotSendASecondCommand) {
  const BoxOptions options = adapter("command = ['cat']\ncapture.x = '(?s).*'\ninputs.'*' = 'say ${x}'");
  EXPECT_THAT(objection(options, "ab"), HasSubstr("would break out of the line"));
}

TEST_F(AdapterFile, NamesABufferAsTheLikelyCauseOfTotalSilence) {
  System system(script("tr a-z A-Z | cat",
                       "terminal = false\ninputs.'*' = '${token}'\nreply_timeout = 0.1\nstart_timeout = 1"));
  system.run("a");
  EXPECT_THAT(error_of([&] { system.diagnostics(); }), HasSubstr("hold its output in a buffer"));
}

TEST_F(AdapterFile, EachTestHasAFreshToken) {
  System shouting(adapter("command = ['tr', 'a-z', 'A-Z']\ninputs.'*' = '${token}'"));
  const std::string first = shouting.run("ab");
  EXPECT_THAT(first, MatchesRegex("[A-Z]{12} [A-Z]{12}"));
  EXPECT_EQ(first.substr(0, 12), first.substr(13));
  EXPECT_NE(shouting.run("ab"), first);
}

TEST_F(AdapterFile, TheRunsTokenOutlastsAReset) {
  const BoxOptions options = adapter("command = ['tr', 'a-z', 'A-Z']\ninputs.'*' = '${run_token}'");
  System shouting(options);
  const std::string first = shouting.run("a");
  EXPECT_EQ(shouting.run("a"), first);
  EXPECT_NE(System(options).run("a"), first);
  EXPECT_EQ(System(adapter("command = ['cat']\ninputs.'*' = '${run_token}'")).run("a"), "RUN_TOKEN");
}

TEST_F(AdapterFile, AKeyFromTheEnvironmentIsNeverShown) {
  const BoxOptions options =
      script("while read x; do echo $x >&2; echo got $x; done", "inputs.'*' = '${env.MISSTEP_KEY}'");
  setenv("MISSTEP_KEY", "open-sesame", 1);
  System system(options);
  EXPECT_EQ(system.run("a"), "got ${env.MISSTEP_KEY}");
  EXPECT_THAT(system.diagnostics(), testing::Not(HasSubstr("sesame")));
  setenv("MISSTEP_KEY", "open-sesame\n", 1);
  EXPECT_THAT(objection(options, "a"),
              testing::AllOf(HasSubstr("would break out"), testing::Not(HasSubstr("sesame"))));
}

TEST_F(AdapterFile, ARestartGetsAFreshScratchFolder) {
  System system(script("cd $1; while read x; do touch $x; echo $WORD $(cat etc/conf) *; done",
                       "files.'etc/conf' = 'set'\nenvironment.WORD = 'env'"));
  EXPECT_EQ(system.run("ab"), "env set a etc env set a b etc");
  EXPECT_EQ(system.run("c"), "env set c etc");
}

TEST_F(AdapterFile, AResetThatFailsIsNoVerdict) {
  EXPECT_THAT(objection(adapter("command = ['cat']\nreset.send = { text = 'no', expect = 'yes' }"), "a"),
              HasSubstr("adapter.toml:2: the reset failed: the system answered \"no\""));
  EXPECT_THAT(objection(adapter("command = ['cat']\nreset.command = ['false']"), "a"),
              HasSubstr("the reset command ended with exit status 1"));
}

TEST_F(AdapterFile, AProbeGivesTheOutput) {
  const BoxOptions options =
      script("while read x; do [ $x = '?' ] && echo $s || { s=$s$x; echo ok; }; done", "probe = '?'");
  EXPECT_TRUE(box_has_probe(options));
  EXPECT_EQ(System(options).run("ab"), "a ab");
}

constexpr const char* kBinaryServer = R"py(
def handle(client):
    while data := client.recv(99):
        if data == b"\x02": return
        if data == b"\x03": print("fatal"); os.abort()
        client.sendall(b"\x20"); client.sendall(data)
)py";
constexpr const char* kBinaryKeys = R"toml(
reply.length = { type = "varint", at = 1 }
outputs = [{ match = '^\x20\x0e\x00\x0c(.*)', name = "echo_${1}" }]
inputs = { a.hex = "varint(u16(${token}))", b.hex = "02", c.hex = "03" }
)toml";

TEST_F(AdapterFile, StartsAServerAndTellsACrashFromAClose) {
  System system(server(kBinaryServer, kBinaryKeys));
  EXPECT_EQ(system.run("aba"), "echo_TOKEN CLOSED CLOSED");
  EXPECT_EQ(system.run("aca"), "echo_TOKEN CRASH CRASH");
  EXPECT_THAT(system.diagnostics(), testing::AllOf(HasSubstr("SIGABRT"), HasSubstr("fatal")));
  EXPECT_EQ(system.run("a"), "echo_TOKEN");
}

TEST_F(AdapterFile, ReconnectsIfAsked) {
  System system(server(kBinaryServer, kBinaryKeys + "reconnect = true\nserver.ready = 'up'"s));
  EXPECT_EQ(system.run("aba"), "echo_TOKEN CLOSED echo_TOKEN");
}

TEST_F(AdapterFile, SaysWhyAServerIsNotUp) {
  EXPECT_EQ(
      objection(server("sys.exit('bad option')", ""), "a"),
      "the server ended with exit status 1 before it was up\nThe server's output ended with:\n  bad option");
  EXPECT_THAT(objection(server("import time; time.sleep(60)", "start_timeout = 0.1"), "a"),
              HasSubstr("the server did not listen on 127.0.0.1:"));
}

TEST_F(AdapterFile, TheFingerprintFollowsTheProgramButNotItsLog) {
  const std::string original = box_fingerprint(script("cat", ""));
  EXPECT_EQ(box_fingerprint(script("cat", "")), original);
  EXPECT_NE(box_fingerprint(script("tac", "")), original);
  EXPECT_NE(box_fingerprint(script("cat", "reconnect = true")), original);
  const std::string secret = "command = ['cat', '${run_token}']";
  EXPECT_EQ(box_fingerprint(adapter(secret)), box_fingerprint(adapter(secret)));

  const auto of = [&](const char* program, const char* log, const char* word) {
    return box_fingerprint({.command = {"sh", files_.add("a.sh", program), files_.add("a.log", log), word}});
  };
  EXPECT_EQ(of("cat", "", "x"), of("cat", "grown", "x"));
  EXPECT_NE(of("cat", "", "x"), of("tac", "", "x"));
  EXPECT_NE(of("cat", "", "x"), of("cat", "", "y"));
}

TEST(AdapterReader, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"comand = 1", "\"top level\" has no key \"comand\""},
      {"tcp = 'a:1'", "write either `command` or `tcp`, not both"},
      {"inputs.a = \"\\x00\"", "bytes in `hex`"},
      {"inputs.a = { hex = '1 0' }", "\"1\" is not pairs of hexadecimal digits"},
      {"inputs.a = { hex = 'u9(00)' }", "\"u9\" is no length"},
      {"inputs.a = '${sesion}'", "nothing sets ${sesion}"},
      {"inputs.a = '${env.MISSTEP_UNSET}'", "${env.MISSTEP_UNSET} is not set"},
      {"outputs = ['(']", "\"(\" is not a pattern"},
      {"outputs = [{ match = 'a', name = '${1}' }]", "this rule gives no ${1}"},
      {"reply.marker = 'x'", "`marker` needs `until`"},
      {"reply.ends = 'x*'", "every reply would be empty"},
      {"reset.by = 'magic'", "write one of: reconnect, restart, send"},
      {"reply_timeout = '2s'", "must be a number of seconds"},
      {"files.'../x' = ''", "not a name inside the scratch folder"},
      {"version = 2", "reads version 1"},
  };
  for (const auto& [line, cause] : cases) {
    const std::string text = "command = ['cat']\n" + line;
    EXPECT_THAT(error_of([&] { std::ignore = adapter::parse_adapter(text, "a.toml"); }),
                testing::AllOf(testing::StartsWith("a.toml:2: "), HasSubstr(cause)));
  }
}

TEST(Framing, FindsTheEndOfARespValueInEveryPrefix) {
  for (const std::string value :
       {"+OK\r\n", "$-1\r\n", "$4\r\na\r\nb\r\n", "*0\r\n", "*-1\r\n", ":12\r\n",
        "*2\r\n*1\r\n$0\r\n\r\n-ERR 5\r\n", "%1\r\n+k\r\n~1\r\n_\r\n", "|1\r\n+a\r\n+b\r\n#t\r\n"}) {
    for (std::size_t size = 0; size < value.size(); ++size) {
      EXPECT_EQ(frame_size(adapter::Resp{}, value.substr(0, size)), 0) << value;
    }
    EXPECT_EQ(frame_size(adapter::Resp{}, value + "+next\r\n"), value.size()) << value;
  }
}

TEST(Framing, ReadsTheLengthsThatItWrites) {
  EXPECT_EQ(adapter::LengthField::named("varint")->encode(321), "\xc1\x02");
  EXPECT_EQ(adapter::LengthField::named("u24")->encode(258), "\0\1\2"s);
  EXPECT_EQ(adapter::LengthField::named("u16le")->encode(258), "\2\1");
  for (const char* name : {"u16", "u24le", "u32", "varint"}) {
    const adapter::LengthPrefix prefix{.field = *adapter::LengthField::named(name), .at = 1};
    for (const std::size_t length : {0, 127, 128, 16384}) {
      const std::string frame = "T" + prefix.field.encode(length) + std::string(length, 'x');
      EXPECT_EQ(frame_size(prefix, frame + "more"), frame.size());
      EXPECT_EQ(frame_size(prefix, frame.substr(0, frame.size() - 1)), 0);
    }
  }
}

}  // namespace
}  // namespace misstep
