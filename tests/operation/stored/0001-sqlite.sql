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
INSERT INTO "replies" VALUES(2,'observe','own','5536721d42414dfed0c17ddef0c3bc7c6497c1dea7c556a1255a99e6a1730927',200,'{"trials":[{"id":10,"status":"completed","source":"user","parameters":{"°C":25.5,"n":2,"c":"B","on":true},"suggested":null,"outcomes":{"y":1e-300,"cost":4.0},"noise":{"y":0.1},"gradients":{},"predicted":null,"worker":null,"metadata":{"vial":"µ\u0000","n":1180591620717411303424},"history":[],"created_at":"2027-01-02T16:44:45.831710Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-02T16:44:45.831710Z"}],"warnings":[]}');
INSERT INTO "replies" VALUES(2,'suggest','batch','4d27191013442c0f35b13c0451697e09e66ab114b143514d2f64ef655d51b5a0',200,'{"trials":[{"id":11,"status":"pending","source":"model","parameters":{"°C":24.5,"n":3,"c":"B","on":true},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.08989535090136247,"std":1.8306324721913751},"cost":{"mean":6.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-02T16:44:45.896238Z","issued_at":"2027-01-02T16:44:45.896238Z","expires_at":null,"completed_at":null},{"id":12,"status":"pending","source":"model","parameters":{"°C":27.5,"n":3,"c":"A","on":false},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.3901854041603609,"std":1.943770379500269},"cost":{"mean":6.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-02T16:44:45.896238Z","issued_at":"2027-01-02T16:44:45.896238Z","expires_at":null,"completed_at":null},{"id":13,"status":"pending","source":"model","parameters":{"°C":27.5,"n":3,"c":"B","on":true},"suggested":null,"outcomes":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.2008387943821077,"std":1.6802741742906573},"cost":{"mean":6.0,"std":0.0}},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-02T16:44:45.896238Z","issued_at":"2027-01-02T16:44:45.896238Z","expires_at":null,"completed_at":null}],"warnings":[],"stop":null}');
INSERT INTO "replies" VALUES(3,'create','new','3e89d3420ccf7b361dbba66d9d2c7c884a6bfd14cfad8ab462165e212dce406f',201,'{"name":"listed","parameters":[{"name":"a","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"},{"name":"b","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","target":null,"formula":null,"tolerance":0.0,"unit":null,"renamed_from":null}],"constraints":[],"algorithm":{"surrogate":{"type":"gp","kernel":"matern52","noise":"learned","refit":{"every":null,"skip":0,"last":null,"max_iterations":60,"bounds":{"lengthscale":null,"amplitude":null,"noise":null}},"gradients":"joint","gradient_noise":"learned","gradient_refit":true,"gradient_source":"reported","gradient_step":0.01},"acquisition":null,"feasibility":{"type":"probability"},"initial":{"count":4,"strategy":"sobol"},"trust_region":false,"min_distance":1e-8,"type":"bayes","multistart":8},"stop":{"max_trials":null,"ftol":0.0001,"patience":null,"polish":0},"expire_after":null,"seed":1,"candidate_count":5,"counts":{"queued":0,"pending":0,"completed":0,"failed":0,"abandoned":0},"convergence":null,"trust_region":null,"created_at":"2027-01-02T16:44:45.933412Z"}');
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
INSERT INTO "studies" VALUES(2,'mixed',2,10,24,14,'{"version":1,"gps":{"y":{"fit":{"vector":[-1.3910986447355913,-0.6684881673832757,2.242298474525071,2.2422984745250423,0.04334999397377681,-8.394357796295902,-7.0,-0.5481914674901421],"fitted":10,"extremes":[1e-300,17.357142857142858],"restarted":10},"doubted":[]}}}','2027-01-02 16:44:45.186465');
INSERT INTO "studies" VALUES(3,'listed',1,0,0,0,'{}','2027-01-02 16:44:45.933412');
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
INSERT INTO "trials" VALUES(2,1,22,'completed','initial',NULL,'{"°C":55.0,"n":5,"c":"A","on":false}',NULL,'{"y":3.25}','{}','{}',NULL,'{}','[{"changed_at":"2027-01-02T16:44:45.911640Z","status":"completed","parameters":{"°C":55.0,"n":5,"c":"A","on":false},"outcomes":{"y":12.857142857142858},"noise":{},"gradients":{},"metadata":{}}]','2027-01-02 16:44:45.194804','2027-01-02 16:44:45.194804',NULL,'2027-01-02 16:44:45.200172');
INSERT INTO "trials" VALUES(2,2,4,'completed','initial',NULL,'{"°C":40.0,"n":2,"c":"B","on":true}',NULL,'{"y":7.714285714285714}','{}','{}',NULL,'{}','[]','2027-01-02 16:44:45.208279','2027-01-02 16:44:45.208279',NULL,'2027-01-02 16:44:45.211861');
INSERT INTO "trials" VALUES(2,3,6,'completed','initial',NULL,'{"°C":72.5,"n":7,"c":"B","on":true}',NULL,'{"y":17.357142857142858}','{}','{}',NULL,'{}','[]','2027-01-02 16:44:45.218183','2027-01-02 16:44:45.218183',NULL,'2027-01-02 16:44:45.221630');
INSERT INTO "trials" VALUES(2,4,8,'completed','initial',NULL,'{"°C":87.5,"n":3,"c":"A","on":false}',NULL,'{"y":15.5}','{}','{}',NULL,'{}','[]','2027-01-02 16:44:45.229724','2027-01-02 16:44:45.229724',NULL,'2027-01-02 16:44:45.233315');
INSERT INTO "trials" VALUES(2,5,10,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"B","on":false}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":10.323788662957186,"std":6.0727260183032605},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-02 16:44:45.672995','2027-01-02 16:44:45.672995',NULL,'2027-01-02 16:44:45.677702');
INSERT INTO "trials" VALUES(2,6,12,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"A","on":true}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":4.6713692185584845,"std":3.871562853852056},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-02 16:44:45.718903','2027-01-02 16:44:45.718903',NULL,'2027-01-02 16:44:45.723357');
INSERT INTO "trials" VALUES(2,7,14,'completed','model',NULL,'{"°C":20.0,"n":7,"c":"A","on":false}',NULL,'{"y":9.857142857142858}','{}','{}','{"y":{"mean":6.26478698877671,"std":3.1623236276731985},"cost":{"mean":14.0,"std":0.0}}','{}','[]','2027-01-02 16:44:45.757395','2027-01-02 16:44:45.757395',NULL,'2027-01-02 16:44:45.761667');
INSERT INTO "trials" VALUES(2,8,16,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"A","on":false}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.829461614133195,"std":0.8306501212222167},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-02 16:44:45.791856','2027-01-02 16:44:45.791856',NULL,'2027-01-02 16:44:45.795889');
INSERT INTO "trials" VALUES(2,9,18,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"B","on":true}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.8846801775960946,"std":0.22834786180819996},"cost":{"mean":2.0,"std":0.0}}','{}','[]','2027-01-02 16:44:45.823472','2027-01-02 16:44:45.823472',NULL,'2027-01-02 16:44:45.827406');
INSERT INTO "trials" VALUES(2,10,19,'completed','user',NULL,'{"°C":25.5,"n":2,"c":"B","on":true}',NULL,'{"y":1e-300}','{"y":0.1}','{}',NULL,'{"vial":"µ\u0000","n":1180591620717411303424}','[]','2027-01-02 16:44:45.831710',NULL,NULL,'2027-01-02 16:44:45.831710');
INSERT INTO "trials" VALUES(2,11,21,'failed','model','rig-1','{"°C":24.5,"n":3,"c":"B","on":true}',NULL,'{}','{}','{}','{"y":{"mean":0.08989535090136247,"std":1.8306324721913751},"cost":{"mean":6.0,"std":0.0}}','{}','[]','2027-01-02 16:44:45.896238','2027-01-02 16:44:45.896238',NULL,'2027-01-02 16:44:45.900947');
INSERT INTO "trials" VALUES(2,12,21,'abandoned','model','rig-1','{"°C":27.5,"n":3,"c":"A","on":false}',NULL,'{}','{}','{}','{"y":{"mean":0.3901854041603609,"std":1.943770379500269},"cost":{"mean":6.0,"std":0.0}}','{}','[]','2027-01-02 16:44:45.896238','2027-01-02 16:44:45.896238',NULL,NULL);
INSERT INTO "trials" VALUES(2,13,20,'pending','model','rig-1','{"°C":27.5,"n":3,"c":"B","on":true}',NULL,'{}','{}','{}','{"y":{"mean":0.2008387943821077,"std":1.6802741742906573},"cost":{"mean":6.0,"std":0.0}}','{}','[]','2027-01-02 16:44:45.896238','2027-01-02 16:44:45.896238',NULL,NULL);
INSERT INTO "trials" VALUES(2,14,23,'queued','queued',NULL,'{"°C":25.5,"n":2,"c":"B","on":true}',NULL,'{}','{}','{}',NULL,'{}','[]','2027-01-02 16:44:45.916030',NULL,NULL,NULL);
CREATE INDEX ix_trials_edit ON trials (study_id, edit);
CREATE INDEX ix_trials_status ON trials (study_id, status, id);
CREATE INDEX ix_trials_expiry ON trials (expires_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('studies',3);
COMMIT;
