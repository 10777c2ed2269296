// Draws each <figure data-chart> with uPlot. Chart.java writes the data.
const themeColour = name => getComputedStyle(document.documentElement).getPropertyValue("--" + name).trim();

(() => {
  "use strict";
  // Okabe and Ito's colours, which colour-blind readers can tell apart, with grey and violet for their black and yellow.
  const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f", "#7b5cd6"];
  const HEIGHT = 220;
  const PADDING = 30;
  const LABEL_CHARACTER_WIDTH = 7;
  // A line this close to an earlier one is dashed, so that both show.
  const COINCIDENT = 0.01;

  const figure = value => value.toLocaleString("en", Math.abs(value) < 1000 ? {maximumSignificantDigits: 4} : {maximumFractionDigits: 0});

  function duration(ns) {
    const [size, unit] = [[1e9, "s"], [1e6, "ms"], [1e3, "us"]].find(([size]) => ns >= size) ?? [1, "ns"];
    return ns === 0 ? "0" : figure(ns / size) + " " + unit;
  }

  function axis(format, more) {
    const rule = {stroke: themeColour("rule"), width: 1};
    const values = (plot, ticks) => ticks.map(tick => tick === null ? "" : format(tick));
    return {stroke: themeColour("soft"), grid: rule, ticks: rule, font: "12px system-ui, sans-serif", values, ...more};
  }

  function xAxis(chart, format) {
    if (!chart.categories) {
      return axis(format, {space: 80, size: 30});
    }
    const space = 16 + LABEL_CHARACTER_WIDTH * Math.max(...chart.categories.map(label => label.length));
    const incrs = [1, 2, 3, 4, 5, 10, 20, 50, 100, 1000, 10000];
    return axis(format, {space, incrs, size: 30, label: chart.xLabel, labelSize: 18, labelFont: "12px system-ui, sans-serif"});
  }

  function draw(element) {
    const chart = JSON.parse(element.dataset.chart);
    const formatX = chart.categories ? index => chart.categories[index] ?? "" : duration;
    const formatY = chart.unit === "ns" ? duration : figure;
    const shown = format => (plot, value) => value === null ? "" : format(value);
    const plottable = values => values.map(value => chart.log && value <= 0 ? null : value);
    const data = [chart.x];
    const series = [{label: chart.xLabel, value: shown(formatX)}];
    const bands = [];
    chart.lines.forEach((line, index) => {
      const stroke = COLOURS[index % COLOURS.length];
      const covers = chart.lines.slice(0, index).some(earlier => earlier.y.every((y, at) => Math.abs(y - line.y[at]) <= COINCIDENT * Math.abs(y)));
      data.push(plottable(line.y));
      series.push({
        label: line.name, stroke, width: 2, value: shown(formatY), points: {show: Boolean(chart.categories), size: 6, fill: stroke},
        dash: covers || index >= COLOURS.length ? [6, 6] : [], paths: chart.stepped ? uPlot.paths.stepped({align: -1}) : uPlot.paths.linear(),
      });
      if (line.low) {
        bands.push({series: [data.length, data.length + 1], fill: stroke + "30"});
        data.push(plottable(line.high), plottable(line.low));
        series.push(...[1, 2].map(() => ({stroke, width: 0, points: {show: false}, class: "band"})));
      }
    });
    const size = () => ({width: element.clientWidth - PADDING, height: HEIGHT});
    const unit = chart.unit === "ns" || chart.unit === "" ? {} : {label: chart.unit, labelSize: 16, labelFont: "12px system-ui, sans-serif"};
    const sparse = {stroke: themeColour("rule"), width: 1, filter: (plot, ...rest) => plot.axes[1].filter(plot, ...rest)};
    const labelledOnly = {grid: sparse, ticks: sparse};
    const plot = new uPlot({
      ...size(), series, bands,
      padding: [12, 24, 0, 0],
      scales: {
        x: chart.categories ? {time: false, range: [-0.3, chart.x.length - 0.7]} : {time: false},
        y: chart.log ? {distr: 3} : {range: (plot, min, max) => [Math.min(0, min), max > 0 ? max * 1.08 : 1]},
      },
      axes: [xAxis(chart, formatX), axis(formatY, {size: 64, ...unit, ...(chart.log ? labelledOnly : {})})],
      cursor: chart.categories ? {y: false, drag: {x: false}} : {y: false, sync: {key: "time"}},
    }, data, element);
    element.querySelector(".u-series th").remove();
    element.querySelectorAll(".band").forEach(entry => entry.remove());
    new ResizeObserver(() => plot.setSize(size())).observe(element);
  }

  document.querySelectorAll("[data-chart]").forEach(draw);
})();
