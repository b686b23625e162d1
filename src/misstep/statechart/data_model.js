// What the scripts of a chart run in: SCXML's system variables, and the saving and restoring of all others.
// A saved state is itself a script, such as `n=2, cart={"items":[]}`.
Object.defineProperty(this, "__chart", { value: (function (global) {
  "use strict";
  var SCXML = "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";
  var HOME = "#_scxml_session";
  var LONGEST_ARRAY = 1000000;
  var kept = []; // functions, prototypes and patterns, which go by their place here
  var event;

  function refuse(what) {
    throw new Error("cannot honour " + what);
  }

  function define(name, get) {
    Object.defineProperty(global, name, {
      get: get,
      set: function () { throw new TypeError(name + " cannot be changed"); },
    });
  }

  function keep(value) {
    var place = kept.indexOf(value);
    return "__chart.kept[" + (place < 0 ? kept.push(value) - 1 : place) + "]";
  }

  // An object that is met a second time is assigned afterwards, in `later`.
  function spell(value, path, seen) {
    if (typeof value === "string") return JSON.stringify(value);
    if (Object(value) !== value) return value === 0 && 1 / value < 0 ? "-0" : String(value);
    if (value === global) return "this";
    var known = seen.objects.indexOf(value);
    if (known >= 0) {
      seen.later.push(path + "=" + seen.paths[known]);
      return "null";
    }
    seen.objects.push(value);
    seen.paths.push(path);
    var keys = Object.keys(value);
    if (Array.isArray(value) && keys.length === value.length) {
      return "[" + value.map(function (item, i) { return spell(item, path + "[" + i + "]", seen); }).join() + "]";
    }
    var fields = "{" + keys.map(function (key) {
      var name = JSON.stringify(key);
      if (!("value" in Object.getOwnPropertyDescriptor(value, key))) refuse("the getter " + name);
      return name + ":" + spell(value[key], path + "[" + name + "]", seen);
    }).join() + "}";
    if (Object.getPrototypeOf(value) === Object.prototype) return fields;
    var base = Array.isArray(value) ? "Array(" + value.length + ")"
      : Object.prototype.toString.call(value) !== "[object Object]" ? keep(value)
      : "Object.create(" + keep(Object.getPrototypeOf(value)) + ")";
    return keys.length ? "__chart.fill(" + base + "," + fields + ")" : base;
  }

  function assignments(names, scope) {
    var seen = { objects: [], paths: [], later: [] };
    return names.map(function (name) {
      var path = /^[A-Za-z_$][\w$]*$/.test(name) ? name : "this[" + JSON.stringify(name) + "]";
      return path + "=" + spell(scope[name], path, seen);
    }).concat(seen.later).join(", ");
  }

  var processors = { scxml: { location: HOME } };
  processors[SCXML] = processors.scxml;
  define("_event", function () { return event; });
  define("_sessionid", function () { return "session"; });
  define("_ioprocessors", function () { return processors; });
  define("Date", function () { refuse("Date, which reads the clock"); });
  Math.random = function () { refuse("Math.random()"); };
  ["Duktape", "performance", "Proxy"].forEach(function (name) { delete global[name]; });
  Object.defineProperty(global, "In", { enumerable: false });

  // The engine cannot interrupt its own loops over an array.
  Object.getOwnPropertyNames(Array.prototype).forEach(function (name) {
    var method = Array.prototype[name];
    if (typeof method !== "function" || name === "constructor") return;
    Array.prototype[name] = function () {
      if (this.length > LONGEST_ARRAY) refuse("an array of over a million items");
      return method.apply(this, arguments);
    };
  });

  return {
    kept: kept,
    fill: function (object, fields) {
      Object.keys(fields).forEach(function (key) { object[key] = fields[key]; });
      return object;
    },
    setName: function (name) { define("_name", function () { return name; }); },
    clear: function () {
      Object.keys(global).forEach(function (name) { delete global[name]; });
    },
    save: function () { return assignments(Object.keys(global).sort(), global); },
    saveData: function (data) { return data === undefined ? "" : assignments(["data"], { data: data }); },
    setEvent: function (name, type, id, sent, data) {
      event = name === undefined ? undefined : Object.freeze({
        name: name, type: type, sendid: id || undefined, origin: sent ? HOME : undefined,
        origintype: sent ? SCXML : undefined, invokeid: undefined, data: data,
      });
    },
    // The lines of an event that is sent: its queue, name, id, delay and data.
    describe: function (sent) {
      var internal = sent.target === "#_internal" || sent.target === "_internal";
      if ("type" in sent && sent.type !== SCXML && sent.type !== "scxml") refuse("outside I/O: <send> of the type " + sent.type);
      if ("target" in sent && !internal && sent.target !== HOME) refuse("outside I/O: <send> to " + sent.target);
      var delay = typeof sent.delay === "number" ? sent.delay + "ms" : sent.delay || "0s";
      return [internal ? "internal" : "external", sent.name, sent.id || "", delay, this.saveData(sent.data)].join("\n");
    },
  };
})(this) });
