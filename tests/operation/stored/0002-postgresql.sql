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
    completed_at timestamp without time zone
);
ALTER TABLE ONLY public.studies ALTER COLUMN id SET DEFAULT nextval('public.studies_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0002');
INSERT INTO public.candidates VALUES (3, '[{"a":0.0,"b":1.0},{"a":0.25,"b":0.75},{"a":0.5,"b":0.5},{"a":0.75,"b":0.25},{"a":1.0,"b":0.0}]');
INSERT INTO public.definitions VALUES (2, 1, '{"name":"mixed","parameters":[{"name":"°C","low":20.0,"high":90.0,"step":0.5,"type":"float"},{"name":"n","low":1,"high":8,"type":"int"},{"name":"c","values":["A","B"],"type":"categorical"},{"name":"on","type":"bool"}],"outcomes":[{"name":"y","goal":"minimize"},{"name":"cost","formula":"2 * n"}],"constraints":["n <= 7"],"seed":1}');
INSERT INTO public.definitions VALUES (2, 2, '{"name":"mixed","parameters":[{"name":"°C","low":20.0,"high":90.0,"step":0.5,"type":"float"},{"name":"n","low":1,"high":8,"type":"int"},{"name":"c","values":["A","B"],"type":"categorical"},{"name":"on","type":"bool"}],"outcomes":[{"name":"y","goal":"minimize"},{"name":"cost","formula":"2 * n"}],"constraints":["n <= 7"],"stop":{"max_trials":50},"seed":1}');
INSERT INTO public.definitions VALUES (3, 1, '{"name":"listed","parameters":[{"name":"a","low":0.0,"high":1.0,"type":"float"},{"name":"b","low":0.0,"high":1.0,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize"}],"seed":1}');
INSERT INTO public.replies VALUES (2, 'observe', 'own', '5536721d42414dfed0c17ddef0c3bc7c6497c1dea7c556a1255a99e6a1730927', 200, '{"trials":[{"id":10,"status":"completed","source":"user","parameters":{"°C":25.5,"n":2,"c":"B","on":true},"suggested":null,"outcomes":{"y":1e-300,"cost":4.0},"noise":{"y":0.1},"gradients":{},"predicted":null,"worker":null,"metadata":{"vial":"µ\u0000","n":1180591620717411303424},"history":[],"created_at":"2027-01-04T18:42:40.540744Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-04T18:42:40.540744Z"}],"warnings":[]}');
INSERT INTO public.replies VALUES (2, 'suggest', 'batch', '4d27191013442c0f35b13c0451697e09e66ab114b143514d2f64ef655d51b5a0', 200, '{"trials":[{"id":11,"status":"pending","source":"model","parameters":{"°C":20.0,"n":4,"c":"B","on":true},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":-5.899363443872444,"std":3.9141978538069178},"cost":{"mean":8.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-04T18:42:40.660176Z","issued_at":"2027-01-04T18:42:40.660176Z","expires_at":null,"completed_at":null},{"id":12,"status":"pending","source":"model","parameters":{"°C":20.0,"n":5,"c":"A","on":true},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":-5.222825552497891,"std":6.232202813837268},"cost":{"mean":10.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-04T18:42:40.660176Z","issued_at":"2027-01-04T18:42:40.660176Z","expires_at":null,"completed_at":null},{"id":13,"status":"pending","source":"model","parameters":{"°C":20.0,"n":5,"c":"B","on":false},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":-5.239833420954443,"std":6.251660288554632},"cost":{"mean":10.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-04T18:42:40.660176Z","issued_at":"2027-01-04T18:42:40.660176Z","expires_at":null,"completed_at":null}],"warnings":[],"stop":null}');
INSERT INTO public.replies VALUES (3, 'create', 'new', '3e89d3420ccf7b361dbba66d9d2c7c884a6bfd14cfad8ab462165e212dce406f', 201, '{"name":"listed","parameters":[{"name":"a","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"},{"name":"b","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","target":null,"formula":null,"tolerance":0.0,"unit":null,"renamed_from":null}],"constraints":[],"algorithm":{"surrogate":{"type":"gp","kernel":"matern52","noise":"learned","refit":{"every":null,"skip":0,"last":null,"max_iterations":60,"bounds":{"lengthscale":null,"amplitude":null,"noise":null}},"gradients":"joint","gradient_noise":"learned","gradient_refit":true,"gradient_source":"reported","gradient_step":0.01},"acquisition":null,"feasibility":{"type":"probability"},"initial":{"count":3,"strategy":"sobol"},"trust_region":false,"min_distance":1e-8,"type":"bayes","multistart":8},"stop":{"max_trials":null,"ftol":0.0001,"patience":null,"polish":0},"expire_after":null,"seed":1,"candidate_count":5,"counts":{"queued":0,"pending":0,"completed":0,"failed":0,"abandoned":0},"convergence":null,"trust_region":null,"created_at":"2027-01-04T18:42:40.737250Z","warnings":[]}');
INSERT INTO public.retired_names VALUES ('gone', 2);
INSERT INTO public.studies VALUES (2, 'mixed', 2, 10, 3356979479, 14, '{"version":1,"gps":{"y":{"fit":{"vector":[-0.4173121806118296,0.06304274103455909,2.3166066356252895,2.3270692931288783,1.5545169655509334,-8.821681128852097,-7.0,-0.9155877660390807],"fitted":10,"extremes":[1e-300,17.357142857142858],"restarted":10},"doubted":[]}}}', '2027-01-04 18:42:39.665492', '7491a3f9235c36fd');
INSERT INTO public.studies VALUES (3, 'listed', 1, 0, 0, 0, '{}', '2027-01-04 18:42:40.73725', 'fc3a7e77b2afe128');
INSERT INTO public.trials VALUES (2, 2, 595766930, 'completed', 'initial', NULL, '{"°C":40.0,"n":2,"c":"B","on":true}', NULL, '{"y":7.714285714285714}', '{}', '{}', NULL, '{}', '[]', '2027-01-04 18:42:39.79108', '2027-01-04 18:42:39.79108', NULL, '2027-01-04 18:42:39.813627');
INSERT INTO public.trials VALUES (2, 3, 856359946, 'completed', 'initial', NULL, '{"°C":72.5,"n":7,"c":"B","on":true}', NULL, '{"y":17.357142857142858}', '{}', '{}', NULL, '{}', '[]', '2027-01-04 18:42:39.8736', '2027-01-04 18:42:39.8736', NULL, '2027-01-04 18:42:39.901582');
INSERT INTO public.trials VALUES (2, 4, 1161317325, 'completed', 'model', NULL, '{"°C":36.0,"n":2,"c":"A","on":false}', NULL, '{"y":7.142857142857143}', '{}', '{}', '{"y":{"mean":9.154497500115028,"std":5.484765975053097},"cost":{"mean":4.0,"std":0.0}}', '{}', '[]', '2027-01-04 18:42:40.017747', '2027-01-04 18:42:40.017747', NULL, '2027-01-04 18:42:40.042393');
INSERT INTO public.trials VALUES (2, 5, 1389998712, 'completed', 'model', NULL, '{"°C":24.5,"n":1,"c":"B","on":false}', NULL, '{"y":4.5}', '{}', '{}', '{"y":{"mean":7.543584099549223,"std":3.7884995621727606},"cost":{"mean":2.0,"std":0.0}}', '{}', '[]', '2027-01-04 18:42:40.15688', '2027-01-04 18:42:40.15688', NULL, '2027-01-04 18:42:40.179771');
INSERT INTO public.trials VALUES (2, 6, 1743419783, 'completed', 'model', NULL, '{"°C":20.0,"n":1,"c":"A","on":true}', NULL, '{"y":3.857142857142857}', '{}', '{}', '{"y":{"mean":4.865207271647918,"std":2.511354918786695},"cost":{"mean":2.0,"std":0.0}}', '{}', '[]', '2027-01-04 18:42:40.271566', '2027-01-04 18:42:40.271566', NULL, '2027-01-04 18:42:40.285785');
INSERT INTO public.trials VALUES (2, 7, 2015262873, 'completed', 'model', NULL, '{"°C":20.0,"n":1,"c":"B","on":true}', NULL, '{"y":3.857142857142857}', '{}', '{}', '{"y":{"mean":3.794514010131188,"std":0.32631942403779024},"cost":{"mean":2.0,"std":0.0}}', '{}', '[]', '2027-01-04 18:42:40.362024', '2027-01-04 18:42:40.362024', NULL, '2027-01-04 18:42:40.379842');
INSERT INTO public.trials VALUES (2, 8, 2168381793, 'completed', 'model', NULL, '{"°C":20.0,"n":1,"c":"A","on":false}', NULL, '{"y":3.857142857142857}', '{}', '{}', '{"y":{"mean":3.9059232224575844,"std":0.1619653087596902},"cost":{"mean":2.0,"std":0.0}}', '{}', '[]', '2027-01-04 18:42:40.458461', '2027-01-04 18:42:40.458461', NULL, '2027-01-04 18:42:40.471193');
INSERT INTO public.trials VALUES (2, 9, 2446213110, 'completed', 'model', NULL, '{"°C":20.0,"n":1,"c":"B","on":false}', NULL, '{"y":3.857142857142857}', '{}', '{}', '{"y":{"mean":3.855218390587893,"std":0.06045903511995759},"cost":{"mean":2.0,"std":0.0}}', '{}', '[]', '2027-01-04 18:42:40.516513', '2027-01-04 18:42:40.516513', NULL, '2027-01-04 18:42:40.527993');
INSERT INTO public.trials VALUES (2, 10, 2638102461, 'completed', 'user', NULL, '{"°C":25.5,"n":2,"c":"B","on":true}', NULL, '{"y":1e-300}', '{"y":0.1}', '{}', NULL, '{"vial":"µ\u0000","n":1180591620717411303424}', '[]', '2027-01-04 18:42:40.540744', NULL, NULL, '2027-01-04 18:42:40.540744');
INSERT INTO public.trials VALUES (2, 13, 2768147817, 'pending', 'model', 'rig-1', '{"°C":20.0,"n":5,"c":"B","on":false}', NULL, '{}', '{}', '{}', '{"y":{"mean":-5.239833420954443,"std":6.251660288554632},"cost":{"mean":10.0,"std":0.0}}', '{}', '[]', '2027-01-04 18:42:40.660176', '2027-01-04 18:42:40.660176', NULL, NULL);
INSERT INTO public.trials VALUES (2, 11, 2824264222, 'failed', 'model', 'rig-1', '{"°C":20.0,"n":4,"c":"B","on":true}', NULL, '{}', '{}', '{}', '{"y":{"mean":-5.899363443872444,"std":3.9141978538069178},"cost":{"mean":8.0,"std":0.0}}', '{}', '[]', '2027-01-04 18:42:40.660176', '2027-01-04 18:42:40.660176', NULL, '2027-01-04 18:42:40.673697');
INSERT INTO public.trials VALUES (2, 12, 2824264222, 'abandoned', 'model', 'rig-1', '{"°C":20.0,"n":5,"c":"A","on":true}', NULL, '{}', '{}', '{}', '{"y":{"mean":-5.222825552497891,"std":6.232202813837268},"cost":{"mean":10.0,"std":0.0}}', '{}', '[]', '2027-01-04 18:42:40.660176', '2027-01-04 18:42:40.660176', NULL, NULL);
INSERT INTO public.trials VALUES (2, 1, 3060971905, 'completed', 'initial', NULL, '{"°C":55.0,"n":5,"c":"A","on":false}', NULL, '{"y":3.25}', '{}', '{}', NULL, '{}', '[{"changed_at":"2027-01-04T18:42:40.692514Z","status":"completed","parameters":{"°C":55.0,"n":5,"c":"A","on":false},"outcomes":{"y":12.857142857142858},"noise":{},"gradients":{},"metadata":{}}]', '2027-01-04 18:42:39.700173', '2027-01-04 18:42:39.700173', NULL, '2027-01-04 18:42:39.733909');
INSERT INTO public.trials VALUES (2, 14, 3095953036, 'queued', 'queued', NULL, '{"°C":25.5,"n":2,"c":"B","on":true}', NULL, '{}', '{}', '{}', NULL, '{}', '[]', '2027-01-04 18:42:40.696508', NULL, NULL, NULL);
SELECT pg_catalog.setval('public.studies_id_seq', 3, true);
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
