// Draws the report's plots from the figures that its body carries.
(() => {
  "use strict";
  const { timeline, waits } = JSON.parse(document.body.dataset.figures);
  const TELLINGS = [["logged", "As logged"], ["old", "Old policy"], ["new", "New policy"]];
  const UNITS = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]];
  const HEIGHT = 230;
  const WIDTH_OF_A_GROUP = 78;
  const BAR = 0.25;
  let plots = [];

  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
  const axis = (more) => ({
    stroke: colour("faint"),
    grid: { stroke: colour("rule"), width: 1 },
    ticks: { show: false },
    ...more,
  });

  function duration(seconds) {
    const [size, unit] = UNITS.find(([size]) => seconds >= size) ?? [1, "s"];
    return `${Number((seconds / size).toFixed(1))} ${unit}`;
  }

  function plot(element, options, data) {
    plots.push(new uPlot({ width: element.clientWidth, height: HEIGHT, ...options }, data, element));
  }

  // The log is a filled shape, so that the two replays show against it where all three agree.
  const lines = (unit) => TELLINGS.map(([key, label]) => ({
    label,
    stroke: colour(key),
    fill: key === "logged" ? colour(key) + "44" : undefined,
    width: key === "logged" ? 1 : 1.6,
    dash: key === "new" ? [6, 3] : undefined,
    points: { show: false },
    value: (u, value) => (value == null ? "" : value + unit),
  }));

  function overTime(id, figures, unit, top) {
    const times = figures.logged.map((_, i) => timeline.from + (i + 0.5) * timeline.step_seconds);
    const stamp = (time) => new Date(time * 1000).toISOString();
    const label = (time, gap) =>
      gap >= 86400 ? stamp(time).slice(0, 10) : stamp(time).slice(gap >= 60 ? 5 : 11, gap >= 60 ? 16 : 19).replace("T", " ");
    plot(document.getElementById(id), {
      tzDate: (time) => uPlot.tzDate(new Date(time * 1000), "Etc/UTC"),
      cursor: { sync: { key: "time" } },
      scales: { y: { range: (u, min, max) => [0, Math.max(top, max)] } },
      series: [{ label: "Time", value: (u, time) => (time == null ? "" : stamp(time).slice(0, 16).replace("T", " ")) }, ...lines(unit)],
      axes: [
        axis({ space: 95, size: 30, values: (u, ticks, i, space, gap) => ticks.map((time) => label(time, gap)) }),
        axis({ size: 60, values: (u, ticks) => ticks.map((value) => value + unit) }),
      ],
    }, [times, ...TELLINGS.map(([key]) => figures[key])]);
  }

  const categories = (names) => axis({
    size: 30,
    grid: { show: false },
    splits: () => names.map((_, i) => i),
    filter: (u, ticks) => ticks,
    values: (u) => names.map((name, i) => (i % Math.ceil((names.length * 45) / u.width) ? "" : name)),
  });

  function startedWithin() {
    const names = waits.steps.map(duration);
    plot(document.getElementById("started"), {
      cursor: { drag: { x: false } },
      scales: { x: { time: false }, y: { range: [0, 100] } },
      series: [{ label: "Wait", value: (u, i) => names[i] ?? "" }, ...lines("%")],
      axes: [categories(names), axis({ size: 60, values: (u, ticks) => ticks.map((value) => value + "%") })],
    }, [names.map((_, i) => i), ...TELLINGS.map(([key]) => waits.started_within[key])]);
  }

  // As many groups as fit, which are those with the most jobs. Each has three bars side by side.
  function bars(element, measure) {
    const all = waits[element.dataset.waits];
    const groups = all.slice(0, Math.max(1, Math.floor(element.clientWidth / WIDTH_OF_A_GROUP)));
    const names = groups.map(({ name }) => (name.length > 14 ? name.slice(0, 12) + "…" : name));
    const spare = Math.max(0, 4 - groups.length) / 2;
    const beside = (place) => ({
      x0: { unit: 1, values: (u) => u.data[0].map((x) => x + (place - 1.5) * BAR) },
      size: { unit: 1, values: () => [BAR * 0.92] },
    });
    plot(element, {
      cursor: { drag: { x: false }, points: { show: false } },
      scales: {
        x: { time: false, range: [-0.5 - spare, groups.length - 0.5 + spare] },
        y: { range: (u, min, max) => [0, Math.max(60, max * 1.05)] },
      },
      series: [
        {
          label: groups.length < all.length ? `The ${groups.length} of ${all.length} with most jobs` : "Wait",
          value: (u, i) => groups[i]?.name ?? "",
        },
        ...TELLINGS.map(([key, label], place) => ({
          label,
          fill: colour(key),
          width: 0,
          points: { show: false },
          paths: uPlot.paths.bars({ align: 1, size: [1], disp: beside(place) }),
          value: (u, value) => (value == null ? "" : duration(value)),
        })),
      ],
      axes: [
        categories(names),
        axis({
          size: 60,
          incrs: [15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, ...[1, 2, 5, 10, 20, 50, 100, 500, 5000].map((days) => days * 86400)],
          values: (u, ticks) => ticks.map(duration),
        }),
      ],
    }, [groups.map((_, i) => i), ...TELLINGS.map(([key]) => groups.map((group) => group.seconds[key][measure]))]);
  }

  function draw() {
    plots.forEach((old) => old.destroy());
    plots = [];
    overTime("utilisation", timeline.utilisation, "%", 100);
    overTime("queue-length", timeline.queue_length, "", 1);
    document.querySelectorAll("[data-waits]").forEach((element) => bars(element, document.getElementById("measure").value));
    startedWithin();
  }

  document.getElementById("measure").addEventListener("change", draw);
  window.addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  draw();
})();
