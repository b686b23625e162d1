#!/usr/bin/env node
// Usage: serve-aedes.js PORT
const { createServer } = require("node:net");

const { Aedes } = require("aedes");

Aedes.createBroker().then((broker) =>
  createServer({ noDelay: true }, broker.handle).listen(Number(process.argv[2]), "127.0.0.1"),
);
