#!/usr/bin/env node
// Usage: serve-smtp-server.js PORT FOLDER_OF_CERTIFICATE
const { readFileSync } = require("node:fs");
const { SMTPServer } = require("smtp-server");

const [port, folder] = process.argv.slice(2);
new SMTPServer({
  key: readFileSync(`${folder}/key.pem`),
  cert: readFileSync(`${folder}/cert.pem`),
  authOptional: true,
  disableReverseLookup: true,
  size: 1000000,
  onData: (mail, session, done) => mail.on("end", () => done()).resume(),
})
  .on("error", (error) => console.error(error.message))
  .listen(Number(port), "127.0.0.1");
