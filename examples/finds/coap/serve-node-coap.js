#!/usr/bin/env node
// Like libcoap's example server: GET gives a text, and PUT makes or changes a resource. Usage: serve-node-coap.js PORT
const coap = require("coap");

const resources = new Set();
coap
  .createServer({ piggybackReplyMs: 1000 }, (request, response) => {
    if (request.method === "PUT") {
      response.code = resources.has(request.url) ? "2.04" : "2.01";
      resources.add(request.url);
    } else if (request.method !== "GET") {
      response.code = "4.05";
    }
    response.on("error", (error) => console.error(error.message));
    response.end();
  })
  .listen(Number(process.argv[2]), "127.0.0.1");
