SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.access_keys (
    name character varying NOT NULL,
    digest character varying NOT NULL,
    role character varying NOT NULL,
    studies character varying,
    created_at timestamp without time zone NOT NULL,
    revoked_at timestamp without time zone
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.candidates (
    study_id integer NOT NULL,
    points json NOT NULL,
    revision integer DEFAULT 1 NOT NULL,
    replaced json DEFAULT '[]'::json NOT NULL
);
CREATE TABLE public.definitions (
    study_id integer NOT NULL,
    revision integer NOT NULL,
    body json NOT NULL
);
CREATE TABLE public.replies (
    study_id integer NOT NULL,
    route character varying NOT NULL,
    key character varying NOT NULL,
    fingerprint character varying NOT NULL,
    status integer NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.retired_names (
    name character varying NOT NULL,
    last_trial_id bigint NOT NULL
);
CREATE TABLE public.studies (
    id integer NOT NULL,
    name character varying NOT NULL,
    revision integer NOT NULL,
    turn bigint NOT NULL,
    edit bigint NOT NULL,
    last_trial_id bigint NOT NULL,
    state json NOT NULL,
    created_at timestamp without time zone NOT NULL,
    token character varying,
    title json,
    description json,
    tags json
);
CREATE SEQUENCE public.studies_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.studies_id_seq OWNED BY public.studies.id;
CREATE TABLE public.trials (
    study_id integer NOT NULL,
    id bigint NOT NULL,
    edit bigint NOT NULL,
    status character varying NOT NULL,
    source character varying NOT NULL,
    worker character varying,
    parameters json NOT NULL,
    suggested json,
    outcomes json NOT NULL,
    noise json NOT NULL,
    gradients json NOT NULL,
    predicted json,
    metadata json NOT NULL,
    history json NOT NULL,
    created_at timestamp without time zone NOT NULL,
    issued_at timestamp without time zone,
    expires_at timestamp without time zone,
    completed_at timestamp without time zone,
    censored json DEFAULT '{}'::json NOT NULL,
    reason json,
    batch bigint,
    well character varying,
    by character varying
);
ALTER TABLE ONLY public.studies ALTER COLUMN id SET DEFAULT nextval('public.studies_id_seq'::regclass);
INSERT INTO public.access_keys VALUES ('ana', '36dd4ec045f0a69f3c3d6559bcb731fc8444767b996ec760c677c2eedb69a0f4', 'manage', NULL, '2027-01-07 16:46:50.353717', NULL);
INSERT INTO public.alembic_version VALUES ('0005');
INSERT INTO public.candidates VALUES (3, '[{"id":"R1","a":0.1,"c":0.2},{"id":2,"a":0.7},{"id":null,"a":0.9}]', 2, '["00d6bbc046fb5c43217b644df70eabd5a4136185d67a4359700a0dfd6bbb0fd9"]');
INSERT INTO public.definitions VALUES (2, 1, '{"name":"mixed","parameters":[{"name":"°C","low":20.0,"high":90.0,"step":0.5,"type":"float"},{"name":"n","low":1,"high":8,"type":"int"},{"name":"c","values":["A","B"],"type":"categorical"},{"name":"on","type":"bool"}],"outcomes":[{"name":"y","goal":"minimize"},{"name":"cost","formula":"2 * n"}],"constraints":["n <= 7"],"seed":1}');
INSERT INTO public.definitions VALUES (2, 2, '{"name":"mixed","parameters":[{"name":"°C","low":20.0,"high":90.0,"step":0.5,"type":"float"},{"name":"n","low":1,"high":8,"type":"int"},{"name":"c","values":["A","B"],"type":"categorical"},{"name":"on","type":"bool"}],"outcomes":[{"name":"y","goal":"minimize"},{"name":"cost","formula":"2 * n"}],"constraints":["n <= 7"],"stop":{"max_trials":50},"seed":1}');
INSERT INTO public.definitions VALUES (3, 1, '{"name":"listed","parameters":[{"name":"a","low":0.0,"high":1.0,"type":"float"},{"name":"b","low":0.0,"high":1.0,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize"}],"seed":1}');
INSERT INTO public.definitions VALUES (3, 2, '{"name":"listed","parameters":[{"name":"a","low":0.0,"high":1.0,"type":"float"},{"name":"c","active_if":"a < 0.5","renamed_from":"b","low":0.0,"high":1.0,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize"}],"candidate_labels":["id"],"seed":1}');
INSERT INTO public.definitions VALUES (4, 1, '{"name":"assay","parameters":[{"name":"x","low":0.0,"high":1.0,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","low":0.0},{"name":"ok","type":"binary"}],"seed":1}');
INSERT INTO public.replies VALUES (2, 'observe', 'own', '5536721d42414dfed0c17ddef0c3bc7c6497c1dea7c556a1255a99e6a1730927', 200, '{"trials":[{"id":10,"status":"completed","source":"user","parameters":{"°C":25.5,"n":2,"c":"B","on":true},"suggested":null,"outcomes":{"y":1e-300,"cost":4.0},"censored":{},"noise":{"y":0.1},"gradients":{},"predicted":null,"reason":null,"worker":null,"batch":null,"well":null,"by":"ana","metadata":{"vial":"µ\u0000","n":1180591620717411303424},"history":[],"created_at":"2027-01-07T16:46:52.238779Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-07T16:46:52.238779Z"}],"warnings":[]}');
INSERT INTO public.replies VALUES (2, 'suggest', 'batch', 'a693433699747ec88a3909ab6a70762202998957760c65e1871c64eb5bb9c981', 200, '{"trials":[{"id":11,"status":"pending","source":"model","parameters":{"°C":20.5,"n":3,"c":"B","on":true},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":1.1590380793977406,"std":5.6420183111900535,"interval":[-10.36142447534158,12.00898024965522]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.43466446247673574,"chance_of_failure":0.0},"worker":"rig-1","batch":10,"well":"A1","by":"ana","metadata":{},"history":[],"created_at":"2027-01-07T16:46:52.608626Z","issued_at":"2027-01-07T16:46:52.608626Z","expires_at":null,"completed_at":null},{"id":12,"status":"pending","source":"model","parameters":{"°C":20.0,"n":2,"c":"B","on":true},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.5536578727714032,"std":5.406395396659114,"interval":[-10.365621779069265,11.145067050196683]},"cost":{"mean":4.0,"std":0.0,"interval":[4.0,4.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.49230007827770605,"chance_of_failure":0.0},"worker":"rig-1","batch":10,"well":"A2","by":"ana","metadata":{},"history":[],"created_at":"2027-01-07T16:46:52.608626Z","issued_at":"2027-01-07T16:46:52.608626Z","expires_at":null,"completed_at":null},{"id":13,"status":"pending","source":"model","parameters":{"°C":25.5,"n":3,"c":"B","on":true},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":1.0662453460549874,"std":5.271691176952664,"interval":[-9.547935227688047,11.428596323410837]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.38990148214013454,"chance_of_failure":0.0},"worker":"rig-1","batch":10,"well":"B1","by":"ana","metadata":{},"history":[],"created_at":"2027-01-07T16:46:52.608626Z","issued_at":"2027-01-07T16:46:52.608626Z","expires_at":null,"completed_at":null}],"warnings":[],"stop":null}');
INSERT INTO public.replies VALUES (3, 'create', 'new', '3e89d3420ccf7b361dbba66d9d2c7c884a6bfd14cfad8ab462165e212dce406f', 201, '{"name":"listed","parameters":[{"name":"a","context":false,"unit":null,"prior":null,"fidelity":null,"active_if":null,"max_move":null,"input_noise":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"},{"name":"b","context":false,"unit":null,"prior":null,"fidelity":null,"active_if":null,"max_move":null,"input_noise":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","target":null,"type":"number","low":null,"high":null,"formula":null,"tolerance":0.0,"unit":null,"renamed_from":null}],"constraints":[],"safe":null,"candidate_labels":[],"learn_from":[],"cost":null,"algorithm":{"surrogate":{"type":"gp","kernel":"matern52","noise":"learned","refit":{"every":null,"skip":0,"last":null,"max_iterations":60,"bounds":{"lengthscale":null,"amplitude":null,"noise":null}},"gradients":"joint","gradient_noise":"learned","gradient_refit":true,"gradient_source":"reported","gradient_step":0.01},"acquisition":null,"feasibility":{"type":"probability"},"initial":{"count":3,"strategy":"sobol"},"trust_region":false,"min_distance":1e-8,"type":"bayes","multistart":8},"stop":{"max_trials":null,"max_cost":null,"ftol":0.0001,"patience":null,"polish":0},"expire_after":null,"seed":1,"title":null,"description":null,"tags":[],"candidate_count":5,"counts":{"queued":0,"pending":0,"completed":0,"failed":0,"abandoned":0},"spent_cost":null,"convergence":null,"trust_region":null,"created_at":"2027-01-07T16:46:52.815990Z","warnings":[]}');
INSERT INTO public.replies VALUES (3, 'suggest', 'labelled', 'ba49b2396f8b07a81ec2d4b88458c2e73a8dd5e2d7878e088802b1ab0ed077ff', 200, '{"trials":[{"id":1,"status":"pending","source":"initial","parameters":{"a":0.1,"c":0.2},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":null,"reason":null,"worker":null,"batch":1,"well":null,"by":"ana","metadata":{"id":"R1"},"history":[],"created_at":"2027-01-07T16:46:52.919197Z","issued_at":"2027-01-07T16:46:52.919197Z","expires_at":null,"completed_at":null},{"id":2,"status":"pending","source":"initial","parameters":{"a":0.9,"c":null},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":null,"reason":null,"worker":null,"batch":1,"well":null,"by":"ana","metadata":{},"history":[],"created_at":"2027-01-07T16:46:52.919197Z","issued_at":"2027-01-07T16:46:52.919197Z","expires_at":null,"completed_at":null},{"id":3,"status":"pending","source":"initial","parameters":{"a":0.7,"c":null},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":null,"reason":null,"worker":null,"batch":1,"well":null,"by":"ana","metadata":{"id":2},"history":[],"created_at":"2027-01-07T16:46:52.919197Z","issued_at":"2027-01-07T16:46:52.919197Z","expires_at":null,"completed_at":null}],"warnings":[],"stop":null}');
INSERT INTO public.replies VALUES (4, 'observe', 'bound', '4b7cde9034df0f527ea7a98b1efeb593dce13856229aced4f6054d295b192a01', 200, '{"trials":[{"id":1,"status":"completed","source":"user","parameters":{"x":0.5},"suggested":null,"outcomes":{"y":0.1,"ok":1.0},"censored":{"y":"below"},"noise":{},"gradients":{},"predicted":null,"reason":null,"worker":null,"batch":null,"well":null,"by":"ana","metadata":{},"history":[],"created_at":"2027-01-07T16:46:53.059707Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-07T16:46:53.059707Z"}],"warnings":[]}');
INSERT INTO public.retired_names VALUES ('gone', 2);
INSERT INTO public.studies VALUES (3, 'listed', 2, 2, 392158199, 3, '{}', '2027-01-07 16:46:52.81599', '8a679079afacd5c4', NULL, NULL, NULL);
INSERT INTO public.studies VALUES (4, 'assay', 1, 0, 73775310, 1, '{}', '2027-01-07 16:46:53.032298', '4526f126841dba3b', NULL, NULL, NULL);
INSERT INTO public.studies VALUES (2, 'mixed', 2, 10, 2716440172, 14, '{"version":2,"outcomes":{"y":{"fit":{"hyperparameters":{"kernel.stationary.log_lengthscale":[-1.1106938247885019,-0.833264359118696,0.7017344248329989,0.8444442314316549],"kernel.stationary.log_amplitude":[0.9671638119692525],"likelihood.log_noise":[-5.307739611719503],"likelihood.curvature":[0.19345253215858693]},"log_density":-1.3707234277208518,"signal":0.8498280227785466,"form":[0.0,0.0,0.0,0,0,70.0,7.0],"fitted":10,"extremes":[1e-300,17.357142857142858],"restarted":10},"outliers":[]}},"progress":{"after":7,"noise":{"y":0.3007989980181444}}}', '2027-01-07 16:46:50.879888', '21a2ec14f974ecb0', '"µ\u0000"', NULL, '["Pd"]');
INSERT INTO public.trials VALUES (2, 2, 564802465, 'completed', 'initial', NULL, '{"°C":40.0,"n":2,"c":"B","on":true}', NULL, '{"y":7.714285714285714}', '{}', '{}', NULL, '{}', '[]', '2027-01-07 16:46:50.980946', '2027-01-07 16:46:50.980946', NULL, '2027-01-07 16:46:50.998084', '{}', NULL, 2, NULL, 'ana');
INSERT INTO public.trials VALUES (2, 3, 665028533, 'completed', 'initial', NULL, '{"°C":72.5,"n":7,"c":"B","on":true}', NULL, '{"y":17.357142857142858}', '{}', '{}', NULL, '{}', '[]', '2027-01-07 16:46:51.031574', '2027-01-07 16:46:51.031574', NULL, '2027-01-07 16:46:51.050603', '{}', NULL, 3, NULL, 'ana');
INSERT INTO public.trials VALUES (2, 4, 925289561, 'completed', 'model', NULL, '{"°C":45.5,"n":2,"c":"B","on":false}', NULL, '{"y":8.5}', '{}', '{}', '{"y":{"mean":9.087902625219012,"std":4.60673703878273,"interval":[2.255362377018618,21.348508562216942]},"cost":{"mean":4.0,"std":0.0,"interval":[4.0,4.0]}}', '{}', '[]', '2027-01-07 16:46:51.24068', '2027-01-07 16:46:51.24068', NULL, '2027-01-07 16:46:51.262633', '{}', '{"kind":"exploit","chance_of_improvement":0.36619377754201154,"chance_of_failure":0.0}', 4, NULL, 'ana');
INSERT INTO public.trials VALUES (2, 5, 1037992497, 'completed', 'model', NULL, '{"°C":38.5,"n":1,"c":"A","on":true}', NULL, '{"y":6.5}', '{}', '{}', '{"y":{"mean":8.537363494868263,"std":3.0892775155217267,"interval":[4.452730766964924,17.302408752832655]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}', '{}', '[]', '2027-01-07 16:46:51.443964', '2027-01-07 16:46:51.443964', NULL, '2027-01-07 16:46:51.466835', '{}', '{"kind":"exploit","chance_of_improvement":0.354477645513476,"chance_of_failure":0.0}', 5, NULL, 'ana');
INSERT INTO public.trials VALUES (2, 6, 1396792071, 'completed', 'model', NULL, '{"°C":26.0,"n":1,"c":"A","on":true}', NULL, '{"y":4.714285714285714}', '{}', '{}', '{"y":{"mean":6.917850813675221,"std":2.4589281022939455,"interval":[3.089641817319352,13.205727114182366]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}', '{}', '[]', '2027-01-07 16:46:51.684738', '2027-01-07 16:46:51.684738', NULL, '2027-01-07 16:46:51.705664', '{}', '{"kind":"exploit","chance_of_improvement":0.375050565476056,"chance_of_failure":0.0}', 6, NULL, 'ana');
INSERT INTO public.trials VALUES (2, 7, 1693978496, 'completed', 'model', NULL, '{"°C":20.0,"n":1,"c":"A","on":false}', NULL, '{"y":3.857142857142857}', '{}', '{}', '{"y":{"mean":4.4207902206368335,"std":3.0534759199717194,"interval":[-1.0396573302809589,11.410945690932051]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}', '{}', '[]', '2027-01-07 16:46:51.842397', '2027-01-07 16:46:51.842397', NULL, '2027-01-07 16:46:51.85785', '{}', '{"kind":"exploit","chance_of_improvement":0.6408765491518928,"chance_of_failure":0.0}', 7, NULL, 'ana');
INSERT INTO public.trials VALUES (2, 8, 2010224585, 'completed', 'model', NULL, '{"°C":20.0,"n":2,"c":"A","on":false}', NULL, '{"y":4.857142857142858}', '{}', '{}', '{"y":{"mean":4.111104748181823,"std":1.221329849049885,"interval":[1.8390760059285538,6.751845226217479]},"cost":{"mean":4.0,"std":0.0,"interval":[4.0,4.0]}}', '{}', '[]', '2027-01-07 16:46:52.013026', '2027-01-07 16:46:52.013026', NULL, '2027-01-07 16:46:52.02855', '{}', '{"kind":"exploit","chance_of_improvement":0.33858204768763955,"chance_of_failure":0.0}', 8, NULL, 'ana');
INSERT INTO public.trials VALUES (2, 9, 2128318557, 'completed', 'model', NULL, '{"°C":20.0,"n":1,"c":"B","on":false}', NULL, '{"y":3.857142857142857}', '{}', '{}', '{"y":{"mean":4.046978140835045,"std":0.8031422490344414,"interval":[2.480976168075967,5.682042221602934]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}', '{}', '[]', '2027-01-07 16:46:52.205985', '2027-01-07 16:46:52.205985', NULL, '2027-01-07 16:46:52.21852', '{}', '{"kind":"exploit","chance_of_improvement":0.37975667607695984,"chance_of_failure":0.0}', 9, NULL, 'ana');
INSERT INTO public.trials VALUES (2, 10, 2366588118, 'completed', 'user', NULL, '{"°C":25.5,"n":2,"c":"B","on":true}', NULL, '{"y":1e-300}', '{"y":0.1}', '{}', NULL, '{"vial":"µ\u0000","n":1180591620717411303424}', '[]', '2027-01-07 16:46:52.238779', NULL, NULL, '2027-01-07 16:46:52.238779', '{}', NULL, NULL, NULL, 'ana');
INSERT INTO public.trials VALUES (2, 13, 2367830534, 'pending', 'model', 'rig-1', '{"°C":25.5,"n":3,"c":"B","on":true}', NULL, '{}', '{}', '{}', '{"y":{"mean":1.0662453460549874,"std":5.271691176952664,"interval":[-9.547935227688047,11.428596323410837]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}}', '{}', '[]', '2027-01-07 16:46:52.608626', '2027-01-07 16:46:52.608626', NULL, NULL, '{}', '{"kind":"exploit","chance_of_improvement":0.38990148214013454,"chance_of_failure":0.0}', 10, 'B1', 'ana');
INSERT INTO public.trials VALUES (2, 11, 2438555414, 'failed', 'model', 'rig-1', '{"°C":20.5,"n":3,"c":"B","on":true}', NULL, '{}', '{}', '{}', '{"y":{"mean":1.1590380793977406,"std":5.6420183111900535,"interval":[-10.36142447534158,12.00898024965522]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}}', '{}', '[]', '2027-01-07 16:46:52.608626', '2027-01-07 16:46:52.608626', NULL, '2027-01-07 16:46:52.626749', '{}', '{"kind":"exploit","chance_of_improvement":0.43466446247673574,"chance_of_failure":0.0}', 10, 'A1', 'ana');
INSERT INTO public.trials VALUES (2, 12, 2438555414, 'abandoned', 'model', 'rig-1', '{"°C":20.0,"n":2,"c":"B","on":true}', NULL, '{}', '{}', '{}', '{"y":{"mean":0.5536578727714032,"std":5.406395396659114,"interval":[-10.365621779069265,11.145067050196683]},"cost":{"mean":4.0,"std":0.0,"interval":[4.0,4.0]}}', '{}', '[]', '2027-01-07 16:46:52.608626', '2027-01-07 16:46:52.608626', NULL, NULL, '{}', '{"kind":"exploit","chance_of_improvement":0.49230007827770605,"chance_of_failure":0.0}', 10, 'A2', 'ana');
INSERT INTO public.trials VALUES (2, 1, 2525234292, 'completed', 'initial', NULL, '{"°C":55.0,"n":5,"c":"A","on":false}', NULL, '{"y":3.25}', '{}', '{}', NULL, '{}', '[{"changed_at":"2027-01-07T16:46:52.675371Z","status":"completed","parameters":{"°C":55.0,"n":5,"c":"A","on":false},"outcomes":{"y":12.857142857142858},"censored":{},"noise":{},"gradients":{},"metadata":{},"by":"ana"}]', '2027-01-07 16:46:50.922567', '2027-01-07 16:46:50.922567', NULL, '2027-01-07 16:46:50.947793', '{}', NULL, 1, NULL, 'ana');
INSERT INTO public.trials VALUES (2, 14, 2602363670, 'queued', 'queued', NULL, '{"°C":25.5,"n":2,"c":"B","on":true}', NULL, '{}', '{}', '{}', NULL, '{}', '[]', '2027-01-07 16:46:52.706595', NULL, NULL, NULL, '{}', NULL, NULL, NULL, 'ana');
INSERT INTO public.trials VALUES (3, 1, 392158199, 'pending', 'initial', NULL, '{"a":0.1,"c":0.2}', NULL, '{}', '{}', '{}', NULL, '{"id":"R1"}', '[]', '2027-01-07 16:46:52.919197', '2027-01-07 16:46:52.919197', NULL, NULL, '{}', NULL, 1, NULL, 'ana');
INSERT INTO public.trials VALUES (3, 2, 392158199, 'pending', 'initial', NULL, '{"a":0.9,"c":null}', NULL, '{}', '{}', '{}', NULL, '{}', '[]', '2027-01-07 16:46:52.919197', '2027-01-07 16:46:52.919197', NULL, NULL, '{}', NULL, 1, NULL, 'ana');
INSERT INTO public.trials VALUES (3, 3, 392158199, 'pending', 'initial', NULL, '{"a":0.7,"c":null}', NULL, '{}', '{}', '{}', NULL, '{"id":2}', '[]', '2027-01-07 16:46:52.919197', '2027-01-07 16:46:52.919197', NULL, NULL, '{}', NULL, 1, NULL, 'ana');
INSERT INTO public.trials VALUES (4, 1, 73775310, 'completed', 'user', NULL, '{"x":0.5}', NULL, '{"y":9.0,"ok":1.0}', '{}', '{}', NULL, '{}', '[{"changed_at":"2027-01-07T16:46:53.087309Z","status":"completed","parameters":{"x":0.5},"outcomes":{"y":0.1,"ok":1.0},"censored":{"y":"below"},"noise":{},"gradients":{},"metadata":{},"by":"ana"}]', '2027-01-07 16:46:53.059707', NULL, NULL, '2027-01-07 16:46:53.059707', '{"y":"above"}', NULL, NULL, NULL, 'ana');
SELECT pg_catalog.setval('public.studies_id_seq', 4, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.access_keys
    ADD CONSTRAINT pk_access_keys PRIMARY KEY (name);
ALTER TABLE ONLY public.candidates
    ADD CONSTRAINT pk_candidates PRIMARY KEY (study_id);
ALTER TABLE ONLY public.definitions
    ADD CONSTRAINT pk_definitions PRIMARY KEY (study_id, revision);
ALTER TABLE ONLY public.replies
    ADD CONSTRAINT pk_replies PRIMARY KEY (study_id, route, key);
ALTER TABLE ONLY public.retired_names
    ADD CONSTRAINT pk_retired_names PRIMARY KEY (name);
ALTER TABLE ONLY public.studies
    ADD CONSTRAINT pk_studies PRIMARY KEY (id);
ALTER TABLE ONLY public.trials
    ADD CONSTRAINT pk_trials PRIMARY KEY (study_id, id);
ALTER TABLE ONLY public.access_keys
    ADD CONSTRAINT uq_access_keys_digest UNIQUE (digest);
ALTER TABLE ONLY public.studies
    ADD CONSTRAINT uq_studies_name UNIQUE (name);
CREATE INDEX ix_trials_batch ON public.trials USING btree (study_id, batch, id);
CREATE INDEX ix_trials_edit ON public.trials USING btree (study_id, edit);
CREATE INDEX ix_trials_expiry ON public.trials USING btree (expires_at);
CREATE INDEX ix_trials_status ON public.trials USING btree (study_id, status, id);
ALTER TABLE ONLY public.candidates
    ADD CONSTRAINT fk_candidates_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.definitions
    ADD CONSTRAINT fk_definitions_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.replies
    ADD CONSTRAINT fk_replies_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.trials
    ADD CONSTRAINT fk_trials_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
