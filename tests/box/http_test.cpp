#include <gmock/gmock.h>

#include <cstdlib>

#include "box/rig.hpp"
#include "misstep/box/network.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

constexpr const char* kService = R"py(
import http.server, json, os, sys, time
count = 0
class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    def answer(self):
        global count
        count += 1
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if self.path == "/drop": self.close_connection = True; return
        if self.path == "/die": os.abort()
        if self.path == "/hang": time.sleep(60)
        if self.path == "/slow": time.sleep(0.7)
        text = {"/odd": json.dumps({"text": '../a b&c="d"', "number": 7, "lines": "x\r\nEvil: 1"}),
                "/cookie": str(self.headers["Cookie"]), "/header": str(self.headers["X-Key"]),
                "/count": str(count), "/big": "x" * 2000000,
                }.get(self.path, f"{self.command} {self.path} {self.headers['Content-Type']} {body}").encode()
        self.send_response({"/missing": 404, "/error": 500, "/login": 303}.get(self.path, 200))
        if self.path == "/login":
            self.send_header("Set-Cookie", "id=1")
            self.send_header("Location", "/users/42")
        self.send_header("Content-Length", len(text))
        self.end_headers()
        if self.command != "HEAD": self.wfile.write(text)
    do_GET = do_POST = do_PUT = do_HEAD = answer
http.server.ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
)py";

class Http : public testing::Test {
 protected:
  BoxOptions service(const std::string& keys) {
    files_.add("service.py", kService);
    return {.adapter = files_.add("adapter.toml", R"toml(http = "http://127.0.0.1:${port}/"
      server.command = ["python3", "-S", "service.py", "${port}"]
      outputs = [{ status = 200 }]
      capture = { text.json = "/text", number.json = "/number", lines.json = "/lines" }
      )toml" + keys)};
  }

  Files files_;
};

TEST_F(Http, KeepsCookiesForOneTestAndIgnoresAProxy) {
  setenv("http_proxy", ("http://127.0.0.1:" + std::to_string(free_port())).c_str(), 1);
  Rig system(service("inputs = { a = 'post /login', b = '/cookie', c = 'HEAD /missing' }"));
  EXPECT_EQ(system.run("babc"), "None 303 id=1 404");
  EXPECT_EQ(system.run("b"), "None");
  unsetenv("http_proxy");
}

TEST_F(Http, CapturedTextStaysTextInAUrlAFormAndJson) {
  Rig system(service(R"toml([inputs]
    a = { path = "/odd", outputs = { name = "-" } }
    b = { path = "PUT /x y/${text}?q=${text}", form = { "k k" = "${text}" } }
    c = { path = "/", body = '{"a": "${text}", "b": [${text}, ${number}]}' })toml"));
  const std::string encoded = "..%2Fa%20b%26c%3D%22d%22";
  EXPECT_EQ(system.run("ab"), "- PUT /x%20y/" + encoded + "?q=" + encoded +
                                  " application/x-www-form-urlencoded k%20k=" + encoded);
  EXPECT_EQ(system.run("ac"),
            R"(- POST / application/json {"a": "../a b&c=\"d\"", "b": ["../a b&c=\"d\"", 7]})");
}

TEST_F(Http, CapturesAHeaderAndRefusesToSplitOne) {
  Rig system(service(R"toml([inputs]
    a = { path = "/login", capture.lines = { header = "location", match = '\d+' } }
    b = { path = "/header", headers.X-Key = "${lines}" }
    c = { path = "/odd", json = { n = [1, true, "${number}"] } })toml"));
  EXPECT_EQ(system.run("ab"), "303 42");
  EXPECT_THAT(error_of([&] { system.run("cb"); }),
              HasSubstr("would break out of the line, header or cookie"));
}

TEST_F(Http, ADroppedRequestIsNotSentAgain) {
  Rig system(service("inputs = { a = '/count', b = 'POST /drop', c = '/die' }"));
  EXPECT_EQ(system.run("aba"), "1 CLOSED 3");
  EXPECT_EQ(system.run("ca"), "CRASH CRASH");
  EXPECT_EQ(system.run("a"), "1");
}

TEST_F(Http, RepliesHaveATimeAndASizeLimit) {
  Rig system(service("inputs = { a = '/count', b = { path = '/hang', timeout = 0.2 }, c = '/big' }"));
  EXPECT_EQ(system.run("ab"), "1 SILENCE");
  EXPECT_THAT(error_of([&] { system.run("c"); }), HasSubstr("longer than 1,048,576 bytes"));
}

TEST_F(Http, ALateReplyIsNoWrongOneAndTheRetrySucceeds) {
  Rig system(service("reply_timeout = 0.25\ninputs = { a = '/missing', b = '/slow', c = '/count' }"));
  EXPECT_THROW(system.run("ab"), LateReply);
  EXPECT_EQ(system.run("ab"), "404 GET /slow None");
}

TEST_F(Http, AProbeDoesNotHideAServerError) {
  Rig system(service("probe = '/cookie'\ninputs = { a = '/missing', b = '/error', c = '/drop' }"));
  EXPECT_EQ(system.run("a"), "None");
  EXPECT_FALSE(system.box().broke());
  EXPECT_EQ(system.run("cb"), "CLOSED @ None 500 @ None");
  EXPECT_TRUE(system.box().broke());
}

TEST_F(Http, EachConnectionHasItsOwnCookies) {
  Rig system(service(R"toml(connections = ["x", "y"]
    inputs = { a = "POST /login", b = "/cookie", c = { path = "/cookie", on = "y" }, d.close = true })toml"),
             {Rig::letters("a b c d")});
  EXPECT_EQ(system.run("abcdb"), "303 id=1 None SILENCE None");
}

TEST_F(Http, SaysWhyAServiceCannotBeReached) {
  const auto at = [&](const std::string& url) {
    return objection({.adapter = files_.add("a.toml", "http = '" + url + "'\ninputs.'*' = '/${input}'")},
                     "a");
  };
  EXPECT_THAT(at("http://127.0.0.1:" + std::to_string(free_port())), HasSubstr("the request failed"));
  EXPECT_THAT(at("file://" + files_.path("")), HasSubstr("a.toml:1: `http` must be the start of a URL"));
}

}  // namespace
}  // namespace misstep
