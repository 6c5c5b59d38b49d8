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
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.candidates (
    study_id integer NOT NULL,
    points json NOT NULL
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
    token character varying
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
    reason json
);
ALTER TABLE ONLY public.studies ALTER COLUMN id SET DEFAULT nextval('public.studies_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0003');
INSERT INTO public.candidates VALUES (3, '[{"a":0.0,"b":1.0},{"a":0.25,"b":0.75},{"a":0.5,"b":0.5},{"a":0.75,"b":0.25},{"a":1.0,"b":0.0}]');
INSERT INTO public.definitions VALUES (2, 1, '{"name":"mixed","parameters":[{"name":"°C","low":20.0,"high":90.0,"step":0.5,"type":"float"},{"name":"n","low":1,"high":8,"type":"int"},{"name":"c","values":["A","B"],"type":"categorical"},{"name":"on","type":"bool"}],"outcomes":[{"name":"y","goal":"minimize"},{"name":"cost","formula":"2 * n"}],"constraints":["n <= 7"],"seed":1}');
INSERT INTO public.definitions VALUES (2, 2, '{"name":"mixed","parameters":[{"name":"°C","low":20.0,"high":90.0,"step":0.5,"type":"float"},{"name":"n","low":1,"high":8,"type":"int"},{"name":"c","values":["A","B"],"type":"categorical"},{"name":"on","type":"bool"}],"outcomes":[{"name":"y","goal":"minimize"},{"name":"cost","formula":"2 * n"}],"constraints":["n <= 7"],"stop":{"max_trials":50},"seed":1}');
INSERT INTO public.definitions VALUES (3, 1, '{"name":"listed","parameters":[{"name":"a","low":0.0,"high":1.0,"type":"float"},{"name":"b","low":0.0,"high":1.0,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize"}],"seed":1}');
INSERT INTO public.definitions VALUES (4, 1, '{"name":"assay","parameters":[{"name":"x","low":0.0,"high":1.0,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","low":0.0},{"name":"ok","type":"binary"}],"seed":1}');
INSERT INTO public.replies VALUES (2, 'observe', 'own', '5536721d42414dfed0c17ddef0c3bc7c6497c1dea7c556a1255a99e6a1730927', 200, '{"trials":[{"id":10,"status":"completed","source":"user","parameters":{"°C":25.5,"n":2,"c":"B","on":true},"suggested":null,"outcomes":{"y":1e-300,"cost":4.0},"censored":{},"noise":{"y":0.1},"gradients":{},"predicted":null,"reason":null,"worker":null,"metadata":{"vial":"µ\u0000","n":1180591620717411303424},"history":[],"created_at":"2027-01-05T19:41:29.140331Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-05T19:41:29.140331Z"}],"warnings":[]}');
INSERT INTO public.replies VALUES (2, 'suggest', 'batch', '4d27191013442c0f35b13c0451697e09e66ab114b143514d2f64ef655d51b5a0', 200, '{"trials":[{"id":11,"status":"pending","source":"model","parameters":{"°C":22.0,"n":4,"c":"B","on":false},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.504279748119094,"std":5.454620207286504,"interval":[-11.823718951074241,6.904642777278601]},"cost":{"mean":8.0,"std":0.0,"interval":[8.0,8.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.7115455131805014,"chance_of_failure":0.0},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-05T19:41:29.399255Z","issued_at":"2027-01-05T19:41:29.399255Z","expires_at":null,"completed_at":null},{"id":12,"status":"pending","source":"model","parameters":{"°C":21.0,"n":4,"c":"A","on":true},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.6095508494653494,"std":5.527421136577423,"interval":[-11.91922798687483,7.329829740658356]},"cost":{"mean":8.0,"std":0.0,"interval":[8.0,8.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.6862855525710809,"chance_of_failure":0.0},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-05T19:41:29.399255Z","issued_at":"2027-01-05T19:41:29.399255Z","expires_at":null,"completed_at":null},{"id":13,"status":"pending","source":"model","parameters":{"°C":24.0,"n":3,"c":"A","on":false},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.01857886260961591,"std":3.3680306994113844,"interval":[-7.406116945915206,3.3071580280925756]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.8269097341929981,"chance_of_failure":0.0},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-05T19:41:29.399255Z","issued_at":"2027-01-05T19:41:29.399255Z","expires_at":null,"completed_at":null}],"warnings":[],"stop":null}');
INSERT INTO public.replies VALUES (3, 'create', 'new', '3e89d3420ccf7b361dbba66d9d2c7c884a6bfd14cfad8ab462165e212dce406f', 201, '{"name":"listed","parameters":[{"name":"a","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"},{"name":"b","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","target":null,"type":"number","low":null,"high":null,"formula":null,"tolerance":0.0,"unit":null,"renamed_from":null}],"constraints":[],"algorithm":{"surrogate":{"type":"gp","kernel":"matern52","noise":"learned","refit":{"every":null,"skip":0,"last":null,"max_iterations":60,"bounds":{"lengthscale":null,"amplitude":null,"noise":null}},"gradients":"joint","gradient_noise":"learned","gradient_refit":true,"gradient_source":"reported","gradient_step":0.01},"acquisition":null,"feasibility":{"type":"probability"},"initial":{"count":3,"strategy":"sobol"},"trust_region":false,"min_distance":1e-8,"type":"bayes","multistart":8},"stop":{"max_trials":null,"ftol":0.0001,"patience":null,"polish":0},"expire_after":null,"seed":1,"candidate_count":5,"counts":{"queued":0,"pending":0,"completed":0,"failed":0,"abandoned":0},"convergence":null,"trust_region":null,"created_at":"2027-01-05T19:41:29.663222Z","warnings":[]}');
INSERT INTO public.replies VALUES (4, 'observe', 'bound', '4b7cde9034df0f527ea7a98b1efeb593dce13856229aced4f6054d295b192a01', 200, '{"trials":[{"id":1,"status":"completed","source":"user","parameters":{"x":0.5},"suggested":null,"outcomes":{"y":0.1,"ok":1.0},"censored":{"y":"below"},"noise":{},"gradients":{},"predicted":null,"reason":null,"worker":null,"metadata":{},"history":[],"created_at":"2027-01-05T19:41:29.768043Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-05T19:41:29.768043Z"}],"warnings":[]}');
INSERT INTO public.retired_names VALUES ('gone', 2);
INSERT INTO public.studies VALUES (2, 'mixed', 2, 10, 2955344950, 14, '{"version":2,"outcomes":{"y":{"fit":{"hyperparameters":{"kernel.stationary.log_lengthscale":[-0.7967953554822296,-0.24976434257078384,2.2666342759060054,1.9115657806344606],"kernel.stationary.log_amplitude":[1.1329647094635837],"likelihood.log_noise":[-8.429457721544747],"likelihood.curvature":[-0.6263199647081813]},"log_density":2.3800821967758194,"signal":8.906337662825031,"form":[0.0,0.0,0.0,0,70.0,7.0],"fitted":10,"extremes":[1e-300,17.357142857142858],"restarted":10},"outliers":[]}},"progress":{"after":13,"noise":{"y":0.09650748307856566}}}', '2027-01-05 19:41:27.879093', 'd166624cc60f5b3f');
INSERT INTO public.studies VALUES (3, 'listed', 1, 0, 0, 0, '{}', '2027-01-05 19:41:29.663222', '28bf9b1f15f2e5db');
INSERT INTO public.studies VALUES (4, 'assay', 1, 0, 195398952, 1, '{}', '2027-01-05 19:41:29.738753', 'de5f6767d8807764');
INSERT INTO public.trials VALUES (2, 2, 572574471, 'completed', 'initial', NULL, '{"°C":40.0,"n":2,"c":"B","on":true}', NULL, '{"y":7.714285714285714}', '{}', '{}', NULL, '{}', '[]', '2027-01-05 19:41:27.983912', '2027-01-05 19:41:27.983912', NULL, '2027-01-05 19:41:28.000581', '{}', NULL);
INSERT INTO public.trials VALUES (2, 3, 991529619, 'completed', 'initial', NULL, '{"°C":72.5,"n":7,"c":"B","on":true}', NULL, '{"y":17.357142857142858}', '{}', '{}', NULL, '{}', '[]', '2027-01-05 19:41:28.040663', '2027-01-05 19:41:28.040663', NULL, '2027-01-05 19:41:28.055755', '{}', NULL);
INSERT INTO public.trials VALUES (2, 4, 1375812217, 'completed', 'model', NULL, '{"°C":46.0,"n":2,"c":"B","on":false}', NULL, '{"y":8.571428571428571}', '{}', '{}', '{"y":{"mean":9.18906632825199,"std":5.396700529282193,"interval":[-2.1926121836438877,19.001392726873902]},"cost":{"mean":4.0,"std":0.0,"interval":[4.0,4.0]}}', '{}', '[]', '2027-01-05 19:41:28.187871', '2027-01-05 19:41:28.187871', NULL, '2027-01-05 19:41:28.218312', '{}', '{"kind":"exploit","chance_of_improvement":0.3920589538792729,"chance_of_failure":0.0}');
INSERT INTO public.trials VALUES (2, 5, 1492936131, 'completed', 'model', NULL, '{"°C":34.5,"n":1,"c":"A","on":true}', NULL, '{"y":5.928571428571429}', '{}', '{}', '{"y":{"mean":8.531924737479391,"std":3.7108213363785842,"interval":[1.5178398325742872,16.484343806683714]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}', '{}', '[]', '2027-01-05 19:41:28.35531', '2027-01-05 19:41:28.35531', NULL, '2027-01-05 19:41:28.385091', '{}', '{"kind":"exploit","chance_of_improvement":0.4133260766721014,"chance_of_failure":0.0}');
INSERT INTO public.trials VALUES (2, 6, 1561052351, 'completed', 'model', NULL, '{"°C":20.0,"n":1,"c":"A","on":true}', NULL, '{"y":3.857142857142857}', '{}', '{}', '{"y":{"mean":5.628444818047315,"std":2.512264547744313,"interval":[0.7606755606177125,10.848487419153983]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}', '{}', '[]', '2027-01-05 19:41:28.55427', '2027-01-05 19:41:28.55427', NULL, '2027-01-05 19:41:28.582643', '{}', '{"kind":"exploit","chance_of_improvement":0.5860835283303666,"chance_of_failure":0.0}');
INSERT INTO public.trials VALUES (2, 7, 1677250379, 'completed', 'model', NULL, '{"°C":20.0,"n":1,"c":"B","on":false}', NULL, '{"y":3.857142857142857}', '{}', '{}', '{"y":{"mean":3.900169894218596,"std":1.1127732512013337,"interval":[1.731561339337188,6.172281716799172]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}', '{}', '[]', '2027-01-05 19:41:28.712781', '2027-01-05 19:41:28.712781', NULL, '2027-01-05 19:41:28.751496', '{}', '{"kind":"exploit","chance_of_improvement":0.48270922460418597,"chance_of_failure":0.0}');
INSERT INTO public.trials VALUES (2, 8, 1929803540, 'completed', 'model', NULL, '{"°C":20.0,"n":1,"c":"A","on":false}', NULL, '{"y":3.857142857142857}', '{}', '{}', '{"y":{"mean":3.7965916001347098,"std":0.2698926051326785,"interval":[3.2644583150427686,4.3384728901059795]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}', '{}', '[]', '2027-01-05 19:41:28.919518', '2027-01-05 19:41:28.919518', NULL, '2027-01-05 19:41:28.953235', '{}', '{"kind":"exploit","chance_of_improvement":0.6295037231418009,"chance_of_failure":0.0}');
INSERT INTO public.trials VALUES (2, 9, 2232569594, 'completed', 'model', NULL, '{"°C":20.0,"n":1,"c":"B","on":true}', NULL, '{"y":3.857142857142857}', '{}', '{}', '{"y":{"mean":3.870194905163568,"std":0.07593309776565611,"interval":[3.720024975648465,4.021691520396941]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}', '{}', '[]', '2027-01-05 19:41:29.086653', '2027-01-05 19:41:29.086653', NULL, '2027-01-05 19:41:29.113802', '{}', '{"kind":"exploit","chance_of_improvement":0.3876834000370497,"chance_of_failure":0.0}');
INSERT INTO public.trials VALUES (2, 10, 2491589760, 'completed', 'user', NULL, '{"°C":25.5,"n":2,"c":"B","on":true}', NULL, '{"y":1e-300}', '{"y":0.1}', '{}', NULL, '{"vial":"µ\u0000","n":1180591620717411303424}', '[]', '2027-01-05 19:41:29.140331', NULL, NULL, '2027-01-05 19:41:29.140331', '{}', NULL);
INSERT INTO public.trials VALUES (2, 13, 2637663276, 'pending', 'model', 'rig-1', '{"°C":24.0,"n":3,"c":"A","on":false}', NULL, '{}', '{}', '{}', '{"y":{"mean":0.01857886260961591,"std":3.3680306994113844,"interval":[-7.406116945915206,3.3071580280925756]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}}', '{}', '[]', '2027-01-05 19:41:29.399255', '2027-01-05 19:41:29.399255', NULL, NULL, '{}', '{"kind":"exploit","chance_of_improvement":0.8269097341929981,"chance_of_failure":0.0}');
INSERT INTO public.trials VALUES (2, 11, 2681708439, 'failed', 'model', 'rig-1', '{"°C":22.0,"n":4,"c":"B","on":false}', NULL, '{}', '{}', '{}', '{"y":{"mean":0.504279748119094,"std":5.454620207286504,"interval":[-11.823718951074241,6.904642777278601]},"cost":{"mean":8.0,"std":0.0,"interval":[8.0,8.0]}}', '{}', '[]', '2027-01-05 19:41:29.399255', '2027-01-05 19:41:29.399255', NULL, '2027-01-05 19:41:29.425803', '{}', '{"kind":"exploit","chance_of_improvement":0.7115455131805014,"chance_of_failure":0.0}');
INSERT INTO public.trials VALUES (2, 12, 2681708439, 'abandoned', 'model', 'rig-1', '{"°C":21.0,"n":4,"c":"A","on":true}', NULL, '{}', '{}', '{}', '{"y":{"mean":0.6095508494653494,"std":5.527421136577423,"interval":[-11.91922798687483,7.329829740658356]},"cost":{"mean":8.0,"std":0.0,"interval":[8.0,8.0]}}', '{}', '[]', '2027-01-05 19:41:29.399255', '2027-01-05 19:41:29.399255', NULL, NULL, '{}', '{"kind":"exploit","chance_of_improvement":0.6862855525710809,"chance_of_failure":0.0}');
INSERT INTO public.trials VALUES (2, 1, 2763283438, 'completed', 'initial', NULL, '{"°C":55.0,"n":5,"c":"A","on":false}', NULL, '{"y":3.25}', '{}', '{}', NULL, '{}', '[{"changed_at":"2027-01-05T19:41:29.509077Z","status":"completed","parameters":{"°C":55.0,"n":5,"c":"A","on":false},"outcomes":{"y":12.857142857142858},"censored":{},"noise":{},"gradients":{},"metadata":{}}]', '2027-01-05 19:41:27.927599', '2027-01-05 19:41:27.927599', NULL, '2027-01-05 19:41:27.945432', '{}', NULL);
INSERT INTO public.trials VALUES (2, 14, 2857173225, 'queued', 'queued', NULL, '{"°C":25.5,"n":2,"c":"B","on":true}', NULL, '{}', '{}', '{}', NULL, '{}', '[]', '2027-01-05 19:41:29.539304', NULL, NULL, NULL, '{}', NULL);
INSERT INTO public.trials VALUES (4, 1, 195398952, 'completed', 'user', NULL, '{"x":0.5}', NULL, '{"y":9.0,"ok":1.0}', '{}', '{}', NULL, '{}', '[{"changed_at":"2027-01-05T19:41:29.798172Z","status":"completed","parameters":{"x":0.5},"outcomes":{"y":0.1,"ok":1.0},"censored":{"y":"below"},"noise":{},"gradients":{},"metadata":{}}]', '2027-01-05 19:41:29.768043', NULL, NULL, '2027-01-05 19:41:29.768043', '{"y":"above"}', NULL);
SELECT pg_catalog.setval('public.studies_id_seq', 4, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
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
ALTER TABLE ONLY public.studies
    ADD CONSTRAINT uq_studies_name UNIQUE (name);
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
