BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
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
INSERT INTO "replies" VALUES(2,'observe','own','5536721d42414dfed0c17ddef0c3bc7c6497c1dea7c556a1255a99e6a1730927',200,'{"trials":[{"id":10,"status":"completed","source":"user","parameters":{"°C":25.5,"n":2,"c":"B","on":true},"suggested":null,"outcomes":{"y":1e-300,"cost":4.0},"noise":{"y":0.1},"gradients":{},"predicted":null,"worker":null,"metadata":{"vial":"µ\u0000","n":1180591620717411303424},"history":[],"created_at":"2027-01-04T18:42:38.912803Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-04T18:42:38.912803Z"}],"warnings":[]}');
INSERT INTO "replies" VALUES(2,'suggest','batch','4d27191013442c0f35b13c0451697e09e66ab114b143514d2f64ef655d51b5a0',200,'{"trials":[{"id":11,"status":"pending","source":"model","parameters":{"°C":20.0,"n":4,"c":"B","on":true},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":-5.899363443872444,"std":3.9141978538069178},"cost":{"mean":8.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-04T18:42:39.011622Z","issued_at":"2027-01-04T18:42:39.011622Z","expires_at":null,"completed_at":null},{"id":12,"status":"pending","source":"model","parameters":{"°C":20.0,"n":5,"c":"A","on":true},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":-5.222825552497891,"std":6.232202813837268},"cost":{"mean":10.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-04T18:42:39.011622Z","issued_at":"2027-01-04T18:42:39.011622Z","expires_at":null,"completed_at":null},{"id":13,"status":"pending","source":"model","parameters":{"°C":20.0,"n":5,"c":"B","on":false},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":-5.239833420954443,"std":6.251660288554632},"cost":{"mean":10.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-04T18:42:39.011622Z","issued_at":"2027-01-04T18:42:39.011622Z","expires_at":null,"completed_at":null}],"warnings":[],"stop":null}');
INSERT INTO "replies" VALUES(3,'create','new','3e89d3420ccf7b361dbba66d9d2c7c884a6bfd14cfad8ab462165e212dce406f',201,'{"name":"listed","parameters":[{"name":"a","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"},{"name":"b","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","target":null,"formula":null,"tolerance":0.0,"unit":null,"renamed_from":null}],"constraints":[],"algorithm":{"surrogate":{"type":"gp","kernel":"matern52","noise":"learned","refit":{"every":null,"skip":0,"last":null,"max_iterations":60,"bounds":{"lengthscale":null,"amplitude":null,"noise":null}},"gradients":"joint","gradient_noise":"learned","gradient_refit":true,"gradient_source":"reported","gradient_step":0.01},"acquisition":null,"feasibility":{"type":"probability"},"initial":{"count":3,"strategy":"sobol"},"trust_region":false,"min_distance":1e-8,"type":"bayes","multistart":8},"stop":{"max_trials":null,"ftol":0.0001,"patience":null,"polish":0},"expire_after":null,"seed":1,"candidate_count":5,"counts":{"queued":0,"pending":0,"completed":0,"failed":0,"abandoned":0},"convergence":null,"trust_region":null,"created_at":"2027-01-04T18:42:39.133213Z","warnings":[]}');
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
	created_at DATETIME NOT NULL, token VARCHAR, 
	CONSTRAINT uq_studies_name UNIQUE (name)
);
INSERT INTO "studies" VALUES(2,'mixed',2,10,2928378753,14,'{"version":1,"gps":{"y":{"fit":{"vector":[-0.4173121806118296,0.06304274103455909,2.3166066356252895,2.3270692931288783,1.5545169655509334,-8.821681128852097,-7.0,-0.9155877660390807],"fitted":10,"extremes":[1e-300,17.357142857142858],"restarted":10},"doubted":[]}}}','2027-01-04 18:42:38.005990','b3a13e725ce90561');
INSERT INTO "studies" VALUES(3,'listed',1,0,0,0,'{}','2027-01-04 18:42:39.133213','050691eecc503267');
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
INSERT INTO "trials" VALUES(2,1,2712078351,'completed','initial',NULL,'{"°C":55.0,"n":5,"c":"A","on":false}',NULL,'{"y":3.25}','{}','{}',NULL,'{}','[{"changed_at":"2027-01-04T18:42:39.046385Z","status":"completed","parameters":{"°C":55.0,"n":5,"c":"A","on":false},"outcomes":{"y":12.857142857142858},"noise":{},"gradients":{},"metadata":{}}]','2027-01-04 18:42:38.016969','2027-01-04 18:42:38.016969',NULL,'2027-01-04 18:42:38.021544');
INSERT INTO "trials" VALUES(2,2,625786497,'completed','initial',NULL,'{"°C":40.0,"n":2,"c":"B","on":true}',NULL,'{"y":7.714285714285714}','{}','{}',NULL,'{}','[]','2027-01-04 18:42:38.037329','2027-01-04 18:42:38.037329',NULL,'2027-01-04 18:42:38.043266');
INSERT INTO "trials" VALUES(2,3,792363838,'completed','initial',NULL,'{"°C":72.5,"n":7,"c":"B","on":true}',NULL,'{"y":17.357142857142858}','{}','{}',NULL,'{}','[]','2027-01-04 18:42:38.065047','2027-01-04 18:42:38.065047',NULL,'2027-01-04 18:42:38.076106');
INSERT INTO "trials" VALUES(2,4,987578059,'completed','model',NULL,'{"°C":36.0,"n":2,"c":"A","on":false}',NULL,'{"y":7.142857142857143}','{}','{}','{"y":{"mean":9.154497500115028,"std":5.484765975053097},"cost":{"mean":4.0,"std":0.0}}','{}','[]','2027-01-04 18:42:38.588333','2027-01-04 18:42:38.588333',NULL,'2027-01-04 18:42:38.599096');
INSERT INTO "trials" VALUES(2,5,1105869295,'completed','model',NULL,'{"°C":24.5,"n":1,"c":"B","on":false}',NULL,'{"y":4.5}','{}','{}','{"y":{"mean":7.543584099549223,"std":3.7884995621727606},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-04 18:42:38.671606','2027-01-04 18:42:38.671606',NULL,'2027-01-04 18:42:38.685603');
INSERT INTO "trials" VALUES(2,6,1330125875,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"A","on":true}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":4.865207271647918,"std":2.511354918786695},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-04 18:42:38.739840','2027-01-04 18:42:38.739840',NULL,'2027-01-04 18:42:38.746929');
INSERT INTO "trials" VALUES(2,7,1494829591,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"B","on":true}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.794514010131188,"std":0.32631942403779024},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-04 18:42:38.794896','2027-01-04 18:42:38.794896',NULL,'2027-01-04 18:42:38.801794');
INSERT INTO "trials" VALUES(2,8,1873869476,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"A","on":false}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.9059232224575844,"std":0.1619653087596902},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-04 18:42:38.840367','2027-01-04 18:42:38.840367',NULL,'2027-01-04 18:42:38.845873');
INSERT INTO "trials" VALUES(2,9,2214132894,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"B","on":false}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.855218390587893,"std":0.06045903511995759},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-04 18:42:38.898548','2027-01-04 18:42:38.898548',NULL,'2027-01-04 18:42:38.906699');
INSERT INTO "trials" VALUES(2,10,2239329237,'completed','user',NULL,'{"°C":25.5,"n":2,"c":"B","on":true}',NULL,'{"y":1e-300}','{"y":0.1}','{}',NULL,'{"vial":"µ\u0000","n":1180591620717411303424}','[]','2027-01-04 18:42:38.912803',NULL,NULL,'2027-01-04 18:42:38.912803');
INSERT INTO "trials" VALUES(2,11,2572132489,'failed','model','rig-1','{"°C":20.0,"n":4,"c":"B","on":true}',NULL,'{}','{}','{}','{"y":{"mean":-5.899363443872444,"std":3.9141978538069178},"cost":{"mean":8.0,"std":0.0}}','{}','[]','2027-01-04 18:42:39.011622','2027-01-04 18:42:39.011622',NULL,'2027-01-04 18:42:39.021128');
INSERT INTO "trials" VALUES(2,12,2572132489,'abandoned','model','rig-1','{"°C":20.0,"n":5,"c":"A","on":true}',NULL,'{}','{}','{}','{"y":{"mean":-5.222825552497891,"std":6.232202813837268},"cost":{"mean":10.0,"std":0.0}}','{}','[]','2027-01-04 18:42:39.011622','2027-01-04 18:42:39.011622',NULL,NULL);
INSERT INTO "trials" VALUES(2,13,2412582199,'pending','model','rig-1','{"°C":20.0,"n":5,"c":"B","on":false}',NULL,'{}','{}','{}','{"y":{"mean":-5.239833420954443,"std":6.251660288554632},"cost":{"mean":10.0,"std":0.0}}','{}','[]','2027-01-04 18:42:39.011622','2027-01-04 18:42:39.011622',NULL,NULL);
INSERT INTO "trials" VALUES(2,14,2844911660,'queued','queued',NULL,'{"°C":25.5,"n":2,"c":"B","on":true}',NULL,'{}','{}','{}',NULL,'{}','[]','2027-01-04 18:42:39.068333',NULL,NULL,NULL);
CREATE INDEX ix_trials_status ON trials (study_id, status, id);
CREATE INDEX ix_trials_expiry ON trials (expires_at);
CREATE INDEX ix_trials_edit ON trials (study_id, edit);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('studies',3);
COMMIT;
