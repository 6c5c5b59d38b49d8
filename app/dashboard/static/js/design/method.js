// The fields of a study's `algorithm`. A blank one leaves the service's default.

import { NUMBER, NUMBERS, TICK, YES_OR_NO, numberOr, oneOf } from "./kinds.js";

const is =
  (key, ...values) =>
  (text) =>
    values.includes(text(`algorithm.${key}`));
const both = (first, second) => (text) => first(text) && second(text);

const modelled = is("type", "", "bayes", "evolution");
const evolution = is("type", "evolution");
const gp = both(modelled, is("surrogate.type", "", "gp"));
const neural = both(modelled, is("surrogate.type", "neural"));
const refitted = both(gp, (text) => !text("_frozen"));
const local = both(modelled, (text) => text("_local"));
const scoring = (...types) => both(modelled, is("acquisition.type", ...types));

const menu = (options) => oneOf({ "": "Default", ...options });

/** Each is [key, label, when, kind], under a heading. */
const GROUPS = {
  Search: [
    [
      "type",
      "Method",
      () => true,
      menu({
        bayes: "Bayesian",
        evolution: "Bayesian, by evolution",
        sobol: "An even spread, no model",
      }),
    ],
    ["initial.count", "Experiments before the model", modelled],
    [
      "initial.strategy",
      "Those experiments",
      modelled,
      menu({ sobol: "An even spread", acquisition: "Guided once results differ" }),
    ],
    ["min_distance", "Least distance (share of a range)", modelled],
    ["multistart", "Starts of the search", is("type", "", "bayes")],
    [
      "method",
      "Evolutionary algorithm",
      evolution,
      menu({ unsga3: "U-NSGA-III", nsga3: "NSGA-III", nsga2: "NSGA-II", ga: "Genetic" }),
    ],
    ["population", "Population", evolution],
    ["generations", "Generations", evolution],
  ],
  "What makes an experiment worth running": [
    [
      "acquisition.type",
      "Acquisition",
      modelled,
      menu({
        ei: "Expected improvement",
        pi: "Probability of improvement",
        ehvi: "Expected hypervolume gain",
        lcb: "Confidence bound",
        gp_ucb: "Growing confidence bound",
        mace: "Several at once (MACE)",
        thompson: "Thompson sampling",
        mean: "Best prediction",
        sigma: "Greatest uncertainty",
      }),
    ],
    ["acquisition.xi", "Least improvement (ξ)", scoring("ei", "pi", "mace")],
    ["acquisition.kappa", "Optimism (κ)", scoring("lcb", "mace")],
    ["acquisition.beta", "Optimism (β)", scoring("gp_ucb")],
    [
      "acquisition.schedule",
      "Optimism over time",
      scoring("gp_ucb"),
      menu({ constant: "Constant", log: "Growing" }),
    ],
    [
      "feasibility.type",
      "Limits on results",
      modelled,
      menu({ probability: "Weigh by their probability", optimistic: "Allow what may meet them" }),
    ],
    [
      "feasibility.k",
      "Standard deviations allowed",
      both(modelled, is("feasibility.type", "optimistic")),
    ],
  ],
  Model: [
    [
      "surrogate.type",
      "Model",
      modelled,
      menu({ gp: "Gaussian process", neural: "Neural network" }),
    ],
    [
      "surrogate.kernel",
      "Kernel",
      gp,
      menu({ matern52: "Matérn 5/2", matern32: "Matérn 3/2", rbf: "Gaussian (RBF)" }),
    ],
    ["surrogate.noise", "Known scatter of results", gp, numberOr("learned")],
    ["surrogate.refit.every", "Refit after so many results", refitted],
    ["surrogate.refit.skip", "First refit after", refitted],
    ["surrogate.refit.last", "Last refit at", refitted],
    ["surrogate.refit.max_iterations", "Iterations of a refit", refitted],
    ["surrogate.refit.bounds.lengthscale", "Length scale: least, most", refitted, NUMBERS],
    ["surrogate.refit.bounds.amplitude", "Amplitude: least, most", refitted, NUMBERS],
    ["surrogate.refit.bounds.noise", "Noise: least, most", refitted, NUMBERS],
    ["surrogate.hidden", "Widths of the hidden layers", neural, NUMBERS],
    ["surrogate.preconditioned", "Preconditioned steps", neural, YES_OR_NO],
    ["surrogate.learning_rate", "Learning rate", neural],
    ["surrogate.temperature", "Sampling temperature", neural],
    ["surrogate.prior_precision", "Prior precision", neural],
    ["surrogate.burn_in", "Steps before the first draw", neural],
    ["surrogate.steps", "Steps between draws", neural],
  ],
  Gradients: [
    [
      "surrogate.gradients",
      "Use of gradients",
      gp,
      menu({ joint: "One joint model", separate: "Separate models", none: "Ignore them" }),
    ],
    [
      "surrogate.gradient_source",
      "Source of gradients",
      gp,
      menu({ reported: "Reported with results", finite: "Extra experiments" }),
    ],
    ["surrogate.gradient_step", "Their step (share of a range)", gp],
    ["surrogate.gradient_noise", "Known scatter of gradients", gp, numberOr("learned")],
    ["surrogate.gradient_refit", "Refit separate models", gp, YES_OR_NO],
  ],
  "Trust region": [
    ["trust_region.length", "First size (share of a range)", local],
    ["trust_region.successes", "Grow after so many gains", local],
    ["trust_region.failures", "Shrink after so many misses", local],
    ["trust_region.min_factor", "Restart below this share", local],
    ["trust_region.moves", "Settings changed at once", local],
  ],
};

// These two stand for a word or a yes in place of a whole group of options.
const SWITCHES = [
  {
    key: "_frozen",
    label: "Never refit",
    group: "Model",
    when: gp,
    from: ({ algorithm }) => algorithm?.surrogate?.refit === "never",
  },
  {
    key: "_local",
    label: "Search near the best so far",
    group: "Trust region",
    when: modelled,
    from: ({ algorithm }) => algorithm?.trust_region,
  },
];

export const METHOD_FIELDS = Object.entries(GROUPS).flatMap(([group, fields]) => [
  ...SWITCHES.filter((each) => each.group === group).map((each) => ({ ...each, kind: TICK })),
  ...fields.map(([key, label, when, kind = NUMBER]) => {
    return { key: `algorithm.${key}`, label, when, kind, group, example: "default" };
  }),
]);

export function finishMethod(built, text) {
  const {
    trust_region: region,
    surrogate: { refit, ...model } = {},
    ...rest
  } = built.algorithm ?? {};
  const fitting = refitted(text) ? (refit === "never" ? undefined : refit) : "never";
  const surrogate = { ...model, ...(gp(text) && fitting && { refit: fitting }) };
  built.algorithm = modelled(text)
    ? { ...rest, surrogate, trust_region: local(text) && (region || true) }
    : rest;
}
