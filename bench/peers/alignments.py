"""pm4py's side of bench_alignments. Takes a net's path, and on standard input the cases as JSON."""

import importlib
import json
import sys
import time

DEVIATION_COST = 10_000  # in pm4py, where a silent step costs 1


def main() -> None:
    pm4py = importlib.import_module("pm4py")
    logs = importlib.import_module("pm4py.objects.log.obj")
    alignments = importlib.import_module("pm4py.algo.conformance.alignments.petri_net.algorithm")

    net, initial, final = pm4py.read_pnml(sys.argv[1], auto_guess_final_marking=True)
    log = logs.EventLog(
        [logs.Trace([logs.Event({"concept:name": name}) for name in case]) for case in json.load(sys.stdin)]
    )
    start = time.process_time()
    found = alignments.apply_log(
        log,
        net,
        initial,
        final,
        parameters={"show_progress_bar": False},
        variant=alignments.Variants.VERSION_DIJKSTRA_LESS_MEMORY,
    )
    seconds = time.process_time() - start
    json.dump(
        {"seconds": seconds, "distance": sum(each["cost"] // DEVIATION_COST for each in found)}, sys.stdout
    )


if __name__ == "__main__":
    main()
