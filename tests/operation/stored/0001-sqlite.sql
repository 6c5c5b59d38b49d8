BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE candidates (
	study_id INTEGER NOT NULL, 
	points JSON NOT NULL, 
	CONSTRAINT pk_candidates PRIMARY KEY (study_id), 
	CONSTRAINT fk_candidates_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "candidates" VALUES(3,'[{"a":0.0,"b":1.0},{"a":0.25,"b":0.75},{"a":0.5,"b":0.5},{"a":0.75,"b":0.25},{"a":1.0,"b":0.0}]');
CREATE TABLE definitions (
	study_id INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	body JSON NOT NULL, 
	CONSTRAINT pk_definitions PRIMARY KEY (study_id, revision), 
	CONSTRAINT fk_definitions_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "definitions" VALUES(2,1,'{"name":"mixed","parameters":[{"name":"°C","low":20.0,"high":90.0,"step":0.5,"type":"float"},{"name":"n","low":1,"high":8,"type":"int"},{"name":"c","values":["A","B"],"type":"categorical"},{"name":"on","type":"bool"}],"outcomes":[{"name":"y","goal":"minimize"},{"name":"cost","formula":"2 * n"}],"constraints":["n <= 7"],"seed":1}');
INSERT INTO "definitions" VALUES(2,2,'{"name":"mixed","parameters":[{"name":"°C","low":20.0,"high":90.0,"step":0.5,"type":"float"},{"name":"n","low":1,"high":8,"type":"int"},{"name":"c","values":["A","B"],"type":"categorical"},{"name":"on","type":"bool"}],"outcomes":[{"name":"y","goal":"minimize"},{"name":"cost","formula":"2 * n"}],"constraints":["n <= 7"],"stop":{"max_trials":50},"seed":1}');
INSERT INTO "definitions" VALUES(3,1,'{"name":"listed","parameters":[{"name":"a","low":0.0,"high":1.0,"type":"float"},{"name":"b","low":0.0,"high":1.0,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize"}],"seed":1}');
CREATE TABLE replies (
	study_id INTEGER NOT NULL, 
	route VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	fingerprint VARCHAR NOT NULL, 
	status INTEGER NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_replies PRIMARY KEY (study_id, route, "key"), 
	CONSTRAINT fk_replies_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "replies" VALUES(2,'observe','own','5536721d42414dfed0c17ddef0c3bc7c6497c1dea7c556a1255a99e6a1730927',200,'{"trials":[{"id":10,"status":"completed","source":"user","parameters":{"°C":25.5,"n":2,"c":"B","on":true},"suggested":null,"outcomes":{"y":1e-300,"cost":4.0},"noise":{"y":0.1},"gradients":{},"predicted":null,"worker":null,"metadata":{"vial":"µ\u0000","n":1180591620717411303424},"history":[],"created_at":"2027-01-02T19:43:37.137274Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-02T19:43:37.137274Z"}],"warnings":[]}');
INSERT INTO "replies" VALUES(2,'suggest','batch','4d27191013442c0f35b13c0451697e09e66ab114b143514d2f64ef655d51b5a0',200,'{"trials":[{"id":11,"status":"pending","source":"model","parameters":{"°C":20.0,"n":4,"c":"B","on":true},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":-5.899363443872444,"std":3.0181325802680052},"cost":{"mean":8.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-02T19:43:37.211383Z","issued_at":"2027-01-02T19:43:37.211383Z","expires_at":null,"completed_at":null},{"id":12,"status":"pending","source":"model","parameters":{"°C":20.0,"n":5,"c":"A","on":true},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":-5.222825552497891,"std":4.847151120213388},"cost":{"mean":10.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-02T19:43:37.211383Z","issued_at":"2027-01-02T19:43:37.211383Z","expires_at":null,"completed_at":null},{"id":13,"status":"pending","source":"model","parameters":{"°C":20.0,"n":5,"c":"B","on":false},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":-5.239833420954443,"std":4.862430293153894},"cost":{"mean":10.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-02T19:43:37.211383Z","issued_at":"2027-01-02T19:43:37.211383Z","expires_at":null,"completed_at":null}],"warnings":[],"stop":null}');
INSERT INTO "replies" VALUES(3,'create','new','3e89d3420ccf7b361dbba66d9d2c7c884a6bfd14cfad8ab462165e212dce406f',201,'{"name":"listed","parameters":[{"name":"a","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"},{"name":"b","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","target":null,"formula":null,"tolerance":0.0,"unit":null,"renamed_from":null}],"constraints":[],"algorithm":{"surrogate":{"type":"gp","kernel":"matern52","noise":"learned","refit":{"every":null,"skip":0,"last":null,"max_iterations":60,"bounds":{"lengthscale":null,"amplitude":null,"noise":null}},"gradients":"joint","gradient_noise":"learned","gradient_refit":true,"gradient_source":"reported","gradient_step":0.01},"acquisition":null,"feasibility":{"type":"probability"},"initial":{"count":3,"strategy":"sobol"},"trust_region":false,"min_distance":1e-8,"type":"bayes","multistart":8},"stop":{"max_trials":null,"ftol":0.0001,"patience":null,"polish":0},"expire_after":null,"seed":1,"candidate_count":5,"counts":{"queued":0,"pending":0,"completed":0,"failed":0,"abandoned":0},"convergence":null,"trust_region":null,"created_at":"2027-01-02T19:43:37.253946Z","warnings":[]}');
CREATE TABLE retired_names (
	name VARCHAR NOT NULL, 
	last_trial_id BIGINT NOT NULL, 
	CONSTRAINT pk_retired_names PRIMARY KEY (name)
);
INSERT INTO "retired_names" VALUES('gone',2);
CREATE TABLE studies (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name VARCHAR NOT NULL, 
	revision INTEGER NOT NULL, 
	turn BIGINT NOT NULL, 
	edit BIGINT NOT NULL, 
	last_trial_id BIGINT NOT NULL, 
	state JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT uq_studies_name UNIQUE (name)
);
INSERT INTO "studies" VALUES(2,'mixed',2,10,24,14,'{"version":1,"gps":{"y":{"fit":{"vector":[-0.4173121806118296,0.06304274103455909,2.3166066356252895,2.3270692931288783,1.5545169655509334,-8.821681128852097,-7.0,-0.9155877660390807],"fitted":10,"extremes":[1e-300,17.357142857142858],"restarted":10},"doubted":[]}}}','2027-01-02 19:43:36.516882');
INSERT INTO "studies" VALUES(3,'listed',1,0,0,0,'{}','2027-01-02 19:43:37.253946');
CREATE TABLE trials (
	study_id INTEGER NOT NULL, 
	id BIGINT NOT NULL, 
	edit BIGINT NOT NULL, 
	status VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	worker VARCHAR, 
	parameters JSON NOT NULL, 
	suggested JSON, 
	outcomes JSON NOT NULL, 
	noise JSON NOT NULL, 
	gradients JSON NOT NULL, 
	predicted JSON, 
	metadata JSON NOT NULL, 
	history JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	issued_at DATETIME, 
	expires_at DATETIME, 
	completed_at DATETIME, 
	CONSTRAINT pk_trials PRIMARY KEY (study_id, id), 
	CONSTRAINT fk_trials_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "trials" VALUES(2,1,22,'completed','initial',NULL,'{"°C":55.0,"n":5,"c":"A","on":false}',NULL,'{"y":3.25}','{}','{}',NULL,'{}','[{"changed_at":"2027-01-02T19:43:37.229020Z","status":"completed","parameters":{"°C":55.0,"n":5,"c":"A","on":false},"outcomes":{"y":12.857142857142858},"noise":{},"gradients":{},"metadata":{}}]','2027-01-02 19:43:36.524088','2027-01-02 19:43:36.524088',NULL,'2027-01-02 19:43:36.528901');
INSERT INTO "trials" VALUES(2,2,4,'completed','initial',NULL,'{"°C":40.0,"n":2,"c":"B","on":true}',NULL,'{"y":7.714285714285714}','{}','{}',NULL,'{}','[]','2027-01-02 19:43:36.536015','2027-01-02 19:43:36.536015',NULL,'2027-01-02 19:43:36.539848');
INSERT INTO "trials" VALUES(2,3,6,'completed','initial',NULL,'{"°C":72.5,"n":7,"c":"B","on":true}',NULL,'{"y":17.357142857142858}','{}','{}',NULL,'{}','[]','2027-01-02 19:43:36.545332','2027-01-02 19:43:36.545332',NULL,'2027-01-02 19:43:36.547975');
INSERT INTO "trials" VALUES(2,4,8,'completed','model',NULL,'{"°C":36.0,"n":2,"c":"A","on":false}',NULL,'{"y":7.142857142857143}','{}','{}','{"y":{"mean":9.154497500115028,"std":4.242772605400097},"cost":{"mean":4.0,"std":0.0}}','{}','[]','2027-01-02 19:43:36.955686','2027-01-02 19:43:36.955686',NULL,'2027-01-02 19:43:36.959977');
INSERT INTO "trials" VALUES(2,5,10,'completed','model',NULL,'{"°C":24.5,"n":1,"c":"B","on":false}',NULL,'{"y":4.5}','{}','{}','{"y":{"mean":7.543584099549223,"std":2.8679827818077066},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-02 19:43:36.990134','2027-01-02 19:43:36.990134',NULL,'2027-01-02 19:43:36.993803');
INSERT INTO "trials" VALUES(2,6,12,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"A","on":true}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":4.865207271647918,"std":1.9186849662466694},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-02 19:43:37.024478','2027-01-02 19:43:37.024478',NULL,'2027-01-02 19:43:37.028128');
INSERT INTO "trials" VALUES(2,7,14,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"B","on":true}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.794514010131188,"std":0.25055776909077326},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-02 19:43:37.058451','2027-01-02 19:43:37.058451',NULL,'2027-01-02 19:43:37.061996');
INSERT INTO "trials" VALUES(2,8,16,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"A","on":false}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.9059232224575844,"std":0.12442812648057883},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-02 19:43:37.091507','2027-01-02 19:43:37.091507',NULL,'2027-01-02 19:43:37.094903');
INSERT INTO "trials" VALUES(2,9,18,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"B","on":false}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.855218390587893,"std":0.04648399310303205},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-02 19:43:37.127838','2027-01-02 19:43:37.127838',NULL,'2027-01-02 19:43:37.133417');
INSERT INTO "trials" VALUES(2,10,19,'completed','user',NULL,'{"°C":25.5,"n":2,"c":"B","on":true}',NULL,'{"y":1e-300}','{"y":0.1}','{}',NULL,'{"vial":"µ\u0000","n":1180591620717411303424}','[]','2027-01-02 19:43:37.137274',NULL,NULL,'2027-01-02 19:43:37.137274');
INSERT INTO "trials" VALUES(2,11,21,'failed','model','rig-1','{"°C":20.0,"n":4,"c":"B","on":true}',NULL,'{}','{}','{}','{"y":{"mean":-5.899363443872444,"std":3.0181325802680052},"cost":{"mean":8.0,"std":0.0}}','{}','[]','2027-01-02 19:43:37.211383','2027-01-02 19:43:37.211383',NULL,'2027-01-02 19:43:37.216445');
INSERT INTO "trials" VALUES(2,12,21,'abandoned','model','rig-1','{"°C":20.0,"n":5,"c":"A","on":true}',NULL,'{}','{}','{}','{"y":{"mean":-5.222825552497891,"std":4.847151120213388},"cost":{"mean":10.0,"std":0.0}}','{}','[]','2027-01-02 19:43:37.211383','2027-01-02 19:43:37.211383',NULL,NULL);
INSERT INTO "trials" VALUES(2,13,20,'pending','model','rig-1','{"°C":20.0,"n":5,"c":"B","on":false}',NULL,'{}','{}','{}','{"y":{"mean":-5.239833420954443,"std":4.862430293153894},"cost":{"mean":10.0,"std":0.0}}','{}','[]','2027-01-02 19:43:37.211383','2027-01-02 19:43:37.211383',NULL,NULL);
INSERT INTO "trials" VALUES(2,14,23,'queued','queued',NULL,'{"°C":25.5,"n":2,"c":"B","on":true}',NULL,'{}','{}','{}',NULL,'{}','[]','2027-01-02 19:43:37.233180',NULL,NULL,NULL);
CREATE INDEX ix_trials_expiry ON trials (expires_at);
CREATE INDEX ix_trials_status ON trials (study_id, status, id);
CREATE INDEX ix_trials_edit ON trials (study_id, edit);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('studies',3);
COMMIT;
