#!/usr/bin/env node
// Usage: serve-ws.js PORT
const { WebSocketServer } = require("ws");

new WebSocketServer({ host: "127.0.0.1", port: Number(process.argv[2]) }).on("connection", (peer) => {
  peer.on("message", (data, binary) => peer.send(data, { binary }));
  peer.on("error", (error) => console.error(error.message));
});
