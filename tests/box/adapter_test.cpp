#include "misstep/box/adapter/adapter.hpp"

#include <gmock/gmock.h>

#include "box/rig.hpp"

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
  Rig system(adapter(R"toml(command = ["cat"]
    outputs = [{ match = '^(?P<code>\d+) (\w+)', name = "${2}_${code}" }, '^key (\w+)']
    [inputs]
    a = "404 lost for ever"
    b = { hex = "ff 'x' 0a" }
    "*" = "key ${input}")toml"));
  EXPECT_EQ(system.run("abc"), "lost_404 \\xffx c");
}

TEST_F(AdapterFile, ListsItsInputsInOrder) {
  const BoxOptions options = adapter("command = ['cat']\n[inputs]\nz = '1'\n'ACK(V,0)' = '2'\na = '3'");
  EXPECT_THAT(System(options).inputs().all(), testing::ElementsAre("z", "ACK(V,0)", "a"));
  EXPECT_FALSE(System(options).has_probe());
  EXPECT_THAT(objection(options, ""),
              HasSubstr("adapter.toml:3: [inputs] does not say what to send for: b, c"));
}

TEST_F(AdapterFile, EndsRepliesAtAMarkerAPromptOrSilence) {
  const std::string lines =
      "while read x; do case $x in a) echo z; echo y >&2;; b) ;; c) echo x; exit 1;; *) echo $x;; esac; done";
  EXPECT_EQ(
      Rig(script(lines,
                 "merge_errors = true\nreply = { marker = '@', until = '@', empty = 'ok', sort = true }"))
          .run("abc"),
      "y+z ok x+CRASH");
  EXPECT_EQ(Rig(script("read x; printf '1\n2'; read x", "reply.silence = 0.1")).run("a"), "1+2");
  EXPECT_EQ(Rig(script("printf 'Hi\n> '; while read x; do printf '%s\n> ' $x; done",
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
  EXPECT_THAT(objection(script("read x; yes", "reply.until = 'n'"), "a"), HasSubstr("longer than"));
}

TEST_F(AdapterFile, CapturesAndForgetsValues) {
  Rig system(adapter(R"toml(command = ["cat"]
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
  Rig system(script("tr a-z A-Z | cat",
                    "terminal = false\ninputs.'*' = '${token}'\nreply_timeout = 0.1\nstart_timeout = 1"));
  system.run("a");
  EXPECT_THAT(error_of([&] { system.diagnostics(); }), HasSubstr("its output in a buffer"));
}

TEST_F(AdapterFile, EachTestHasAFreshToken) {
  Rig shouting(adapter("command = ['tr', 'a-z', 'A-Z']\ninputs.'*' = '${token}'"));
  const std::string first = shouting.run("ab");
  EXPECT_THAT(first, MatchesRegex("[A-Z]{12} [A-Z]{12}"));
  EXPECT_EQ(first.substr(0, 12), first.substr(13));
  EXPECT_NE(shouting.run("ab"), first);
}

TEST_F(AdapterFile, TheRunsTokenOutlastsAReset) {
  const BoxOptions options = adapter("command = ['tr', 'a-z', 'A-Z']\ninputs.'*' = '${run_token}'");
  Rig shouting(options);
  const std::string first = shouting.run("a");
  EXPECT_EQ(shouting.run("a"), first);
  EXPECT_NE(Rig(options).run("a"), first);
  EXPECT_EQ(Rig(adapter("command = ['cat']\ninputs.'*' = '${run_token}'")).run("a"), "RUN_TOKEN");
}

TEST_F(AdapterFile, ARestartGetsAFreshScratchFolder) {
  Rig system(script("cd $1; while read x; do touch $x; echo $WORD $(cat etc/conf) *; done",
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

TEST_F(AdapterFile, AProbeGivesTheOutputOrAddsToIt) {
  const BoxOptions options =
      script("while read x; do case $x in '?') echo $s;; c) exit 1;; *) s=$s$x; echo ok;; esac; done",
             "probe = '?'");
  EXPECT_TRUE(System(options).has_probe());
  EXPECT_EQ(Rig(options).run("abc"), "a ab CRASH");
  EXPECT_EQ(Rig(options, {.inputs = Rig::letters(), .replies_with_probe = true}).run("ab"), "ok @ a ok @ ab");
}

TEST_F(AdapterFile, CountsUpAndWritesLengthsThatCountThemselves) {
  Rig system(adapter(R"toml(command = ["cat"]
    counters = { id = 255, serial = { from = 7, keep = true } }
    [inputs]
    a = "${id}/${id}"
    b = { hex = "'<' ${id:u8} u16+2('x') '>' 0a" }
    c = "${serial}")toml"));
  EXPECT_EQ(system.run("acbac"), R"(255/255 7 <\x00\x00\x03x> 257/257 8)");
  EXPECT_EQ(system.run("ac"), "255/255 9");
}

TEST_F(AdapterFile, AMessageCanHaveNoReplyOrOneOfItsOwnShape) {
  Rig system(script(
      "while read x; do case $x in a) ;; b) printf '1\n2> ';; c) echo 1; echo 2;; *) echo $x;; esac; done",
      R"toml(reply = { marker = "@", until = "@", empty = "-" }
    reply_timeout = 30
    inputs = { a = { text = "a", reply = false }, b = { text = "b", reply.ends = "> " }, c = "c" })toml"));
  EXPECT_EQ(system.run("abc"), "- 1 2> 1+2");
}

TEST_F(AdapterFile, AnEmptyReplyTakesItsSilenceAndNotTheTimeout) {
  // Forty timeouts would not fit in the budget.
  Rig system(script("while read x; do [ $x = a ] || echo $x; done",
                    "reply_timeout = 1\nreply = { silence = 0.02, empty = '' }"),
             Budget(30));
  EXPECT_EQ(system.run(std::string(40, 'a')), std::string(39, ' '));
}

TEST_F(AdapterFile, ASilenceThatIsTooShortGrows) {
  Rig system(script("while read x; do sleep 0.2; echo $x; done", "reply.silence = 0.02"));
  EXPECT_THROW(system.run("a"), LateReply);
  EXPECT_EQ(system.run("ab"), "a b");
}

TEST_F(AdapterFile, AWaitSendsNothingAndHearsWhatComes) {
  Rig system(script("while read x; do echo $x; sleep 0.1; echo ring; done",
                    "reply.empty = 'quiet'\ninputs = { a = 'set', b.wait = 0.8, c.wait = 0.05 }"));
  EXPECT_EQ(system.run("cabc"), "quiet set ring quiet");
}

TEST_F(AdapterFile, AMapperGetsAServerOfItsOwn) {
  files_.add("server.py", R"py(import socket, sys
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
for count in range(1, 9): listener.accept()[0].sendall(b"%d\n" % count))py");
  Rig system(
      adapter(R"toml(command = ["bash", "-c", "while read x; do head -1 </dev/tcp/127.0.0.1/${port}; done"]
    server.command = ["python3", "-S", "server.py", "${port}"])toml"));
  EXPECT_EQ(system.run("ab"), "1 2");
  EXPECT_EQ(system.run("a"), "3");
}

TEST_F(AdapterFile, IsReadOnceSoThatItCanComeThroughAPipe) {
  const Outcome run =
      run_misstep({"test", "examples/vending/model.dot", "--adapter", "/dev/stdin", "-j", "2"},
                  "command = ['" + misstep_program() + "', 'serve', 'examples/vending/model.dot']");
  EXPECT_EQ(run.status, 0) << run.err;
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
  Rig system(server(kBinaryServer, kBinaryKeys));
  EXPECT_EQ(system.run("aba"), "echo_TOKEN CLOSED CLOSED");
  EXPECT_EQ(system.run("aca"), "echo_TOKEN CRASH CRASH");
  EXPECT_THAT(system.diagnostics(), testing::AllOf(HasSubstr("SIGABRT"), HasSubstr("fatal")));
  EXPECT_EQ(system.run("a"), "echo_TOKEN");
}

TEST_F(AdapterFile, ReconnectsIfAsked) {
  Rig system(server(kBinaryServer, kBinaryKeys + "reconnect = true\nserver.ready = 'up'"s));
  EXPECT_EQ(system.run("aba"), "echo_TOKEN CLOSED echo_TOKEN");
}

TEST_F(AdapterFile, SaysWhyAServerIsNotUp) {
  EXPECT_EQ(
      objection(server("sys.exit('bad option')", ""), "a"),
      "the server ended with exit status 1 before it was up\nThe server's output ended with:\n  bad option");
  EXPECT_THAT(objection(server("import time; time.sleep(60)", "start_timeout = 0.1"), "a"),
              HasSubstr("the server did not listen on 127.0.0.1:"));
}

TEST(AdapterReader, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"comand = 1", "\"top level\" has no key \"comand\""},
      {"tcp = 'a:1'", R"(write either "command" or "tcp", not both)"},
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
      {"inputs.a = { text = 'x', on = 'b' }", "not among the `connections`"},
      {"inputs.a = { text = 'x', starttls = true }", "needs [tls] with at_start = false"},
      {"inputs.a = { text = 'x', wait = 1 }", "not both"},
      {"inputs.a = { close = false }", "needs `text` or `hex`"},
      {"inputs.a = { hex = 'u8+x(00)' }", "a small number must follow"},
      {"connections = ['a', 'a']", "a name of its own"},
      {"counters.token = 1", "has a value already"},
      {"baud = 9600", "has no key \"baud\""},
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
