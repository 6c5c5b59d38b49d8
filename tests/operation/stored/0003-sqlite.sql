BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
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
INSERT INTO "definitions" VALUES(4,1,'{"name":"assay","parameters":[{"name":"x","low":0.0,"high":1.0,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","low":0.0},{"name":"ok","type":"binary"}],"seed":1}');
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
INSERT INTO "replies" VALUES(2,'observe','own','5536721d42414dfed0c17ddef0c3bc7c6497c1dea7c556a1255a99e6a1730927',200,'{"trials":[{"id":10,"status":"completed","source":"user","parameters":{"°C":25.5,"n":2,"c":"B","on":true},"suggested":null,"outcomes":{"y":1e-300,"cost":4.0},"censored":{},"noise":{"y":0.1},"gradients":{},"predicted":null,"reason":null,"worker":null,"metadata":{"vial":"µ\u0000","n":1180591620717411303424},"history":[],"created_at":"2027-01-05T19:41:26.710319Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-05T19:41:26.710319Z"}],"warnings":[]}');
INSERT INTO "replies" VALUES(2,'suggest','batch','4d27191013442c0f35b13c0451697e09e66ab114b143514d2f64ef655d51b5a0',200,'{"trials":[{"id":11,"status":"pending","source":"model","parameters":{"°C":22.0,"n":4,"c":"B","on":false},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.504279748119094,"std":5.454620207286504,"interval":[-11.823718951074241,6.904642777278601]},"cost":{"mean":8.0,"std":0.0,"interval":[8.0,8.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.7115455131805014,"chance_of_failure":0.0},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-05T19:41:27.006836Z","issued_at":"2027-01-05T19:41:27.006836Z","expires_at":null,"completed_at":null},{"id":12,"status":"pending","source":"model","parameters":{"°C":21.0,"n":4,"c":"A","on":true},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.6095508494653494,"std":5.527421136577423,"interval":[-11.91922798687483,7.329829740658356]},"cost":{"mean":8.0,"std":0.0,"interval":[8.0,8.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.6862855525710809,"chance_of_failure":0.0},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-05T19:41:27.006836Z","issued_at":"2027-01-05T19:41:27.006836Z","expires_at":null,"completed_at":null},{"id":13,"status":"pending","source":"model","parameters":{"°C":24.0,"n":3,"c":"A","on":false},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.01857886260961591,"std":3.3680306994113844,"interval":[-7.406116945915206,3.3071580280925756]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.8269097341929981,"chance_of_failure":0.0},"worker":"rig-1","metadata":{},"history":[],"created_at":"2027-01-05T19:41:27.006836Z","issued_at":"2027-01-05T19:41:27.006836Z","expires_at":null,"completed_at":null}],"warnings":[],"stop":null}');
INSERT INTO "replies" VALUES(3,'create','new','3e89d3420ccf7b361dbba66d9d2c7c884a6bfd14cfad8ab462165e212dce406f',201,'{"name":"listed","parameters":[{"name":"a","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"},{"name":"b","context":false,"unit":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","target":null,"type":"number","low":null,"high":null,"formula":null,"tolerance":0.0,"unit":null,"renamed_from":null}],"constraints":[],"algorithm":{"surrogate":{"type":"gp","kernel":"matern52","noise":"learned","refit":{"every":null,"skip":0,"last":null,"max_iterations":60,"bounds":{"lengthscale":null,"amplitude":null,"noise":null}},"gradients":"joint","gradient_noise":"learned","gradient_refit":true,"gradient_source":"reported","gradient_step":0.01},"acquisition":null,"feasibility":{"type":"probability"},"initial":{"count":3,"strategy":"sobol"},"trust_region":false,"min_distance":1e-8,"type":"bayes","multistart":8},"stop":{"max_trials":null,"ftol":0.0001,"patience":null,"polish":0},"expire_after":null,"seed":1,"candidate_count":5,"counts":{"queued":0,"pending":0,"completed":0,"failed":0,"abandoned":0},"convergence":null,"trust_region":null,"created_at":"2027-01-05T19:41:27.222202Z","warnings":[]}');
INSERT INTO "replies" VALUES(4,'observe','bound','4b7cde9034df0f527ea7a98b1efeb593dce13856229aced4f6054d295b192a01',200,'{"trials":[{"id":1,"status":"completed","source":"user","parameters":{"x":0.5},"suggested":null,"outcomes":{"y":0.1,"ok":1.0},"censored":{"y":"below"},"noise":{},"gradients":{},"predicted":null,"reason":null,"worker":null,"metadata":{},"history":[],"created_at":"2027-01-05T19:41:27.291048Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-05T19:41:27.291048Z"}],"warnings":[]}');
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
INSERT INTO "studies" VALUES(2,'mixed',2,10,2937288136,14,'{"version":2,"outcomes":{"y":{"fit":{"hyperparameters":{"kernel.stationary.log_lengthscale":[-0.7967953554822296,-0.24976434257078384,2.2666342759060054,1.9115657806344606],"kernel.stationary.log_amplitude":[1.1329647094635837],"likelihood.log_noise":[-8.429457721544747],"likelihood.curvature":[-0.6263199647081813]},"log_density":2.3800821967758194,"signal":8.906337662825031,"form":[0.0,0.0,0.0,0,70.0,7.0],"fitted":10,"extremes":[1e-300,17.357142857142858],"restarted":10},"outliers":[]}},"progress":{"after":13,"noise":{"y":0.09650748307856566}}}','2027-01-05 19:41:25.626600','85cf74c9b6d9a7bb');
INSERT INTO "studies" VALUES(3,'listed',1,0,0,0,'{}','2027-01-05 19:41:27.222202','fc9e10ea8c3f0583');
INSERT INTO "studies" VALUES(4,'assay',1,0,198019425,1,'{}','2027-01-05 19:41:27.272203','c87cdf7145392bb1');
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
	completed_at DATETIME, censored JSON DEFAULT '{}' NOT NULL, reason JSON, 
	CONSTRAINT pk_trials PRIMARY KEY (study_id, id), 
	CONSTRAINT fk_trials_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "trials" VALUES(2,1,2597227646,'completed','initial',NULL,'{"°C":55.0,"n":5,"c":"A","on":false}',NULL,'{"y":3.25}','{}','{}',NULL,'{}','[{"changed_at":"2027-01-05T19:41:27.082582Z","status":"completed","parameters":{"°C":55.0,"n":5,"c":"A","on":false},"outcomes":{"y":12.857142857142858},"censored":{},"noise":{},"gradients":{},"metadata":{}}]','2027-01-05 19:41:25.655570','2027-01-05 19:41:25.655570',NULL,'2027-01-05 19:41:25.670981','{}',NULL);
INSERT INTO "trials" VALUES(2,2,370068190,'completed','initial',NULL,'{"°C":40.0,"n":2,"c":"B","on":true}',NULL,'{"y":7.714285714285714}','{}','{}',NULL,'{}','[]','2027-01-05 19:41:25.699268','2027-01-05 19:41:25.699268',NULL,'2027-01-05 19:41:25.708090','{}',NULL);
INSERT INTO "trials" VALUES(2,3,731899624,'completed','initial',NULL,'{"°C":72.5,"n":7,"c":"B","on":true}',NULL,'{"y":17.357142857142858}','{}','{}',NULL,'{}','[]','2027-01-05 19:41:25.738227','2027-01-05 19:41:25.738227',NULL,'2027-01-05 19:41:25.750139','{}',NULL);
INSERT INTO "trials" VALUES(2,4,762261667,'completed','model',NULL,'{"°C":46.0,"n":2,"c":"B","on":false}',NULL,'{"y":8.571428571428571}','{}','{}','{"y":{"mean":9.18906632825199,"std":5.396700529282193,"interval":[-2.1926121836438877,19.001392726873902]},"cost":{"mean":4.0,"std":0.0,"interval":[4.0,4.0]}}','{}','[]','2027-01-05 19:41:25.917059','2027-01-05 19:41:25.917059',NULL,'2027-01-05 19:41:25.927914','{}','{"kind":"exploit","chance_of_improvement":0.3920589538792729,"chance_of_failure":0.0}');
INSERT INTO "trials" VALUES(2,5,1030387903,'completed','model',NULL,'{"°C":34.5,"n":1,"c":"A","on":true}',NULL,'{"y":5.928571428571429}','{}','{}','{"y":{"mean":8.531924737479391,"std":3.7108213363785842,"interval":[1.5178398325742872,16.484343806683714]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}','{}','[]','2027-01-05 19:41:26.063049','2027-01-05 19:41:26.063049',NULL,'2027-01-05 19:41:26.079979','{}','{"kind":"exploit","chance_of_improvement":0.4133260766721014,"chance_of_failure":0.0}');
INSERT INTO "trials" VALUES(2,6,1251016268,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"A","on":true}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":5.628444818047315,"std":2.512264547744313,"interval":[0.7606755606177125,10.848487419153983]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}','{}','[]','2027-01-05 19:41:26.220968','2027-01-05 19:41:26.220968',NULL,'2027-01-05 19:41:26.231358','{}','{"kind":"exploit","chance_of_improvement":0.5860835283303666,"chance_of_failure":0.0}');
INSERT INTO "trials" VALUES(2,7,1618008903,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"B","on":false}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.900169894218596,"std":1.1127732512013337,"interval":[1.731561339337188,6.172281716799172]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}','{}','[]','2027-01-05 19:41:26.348338','2027-01-05 19:41:26.348338',NULL,'2027-01-05 19:41:26.362504','{}','{"kind":"exploit","chance_of_improvement":0.48270922460418597,"chance_of_failure":0.0}');
INSERT INTO "trials" VALUES(2,8,1751361077,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"A","on":false}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.7965916001347098,"std":0.2698926051326785,"interval":[3.2644583150427686,4.3384728901059795]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}','{}','[]','2027-01-05 19:41:26.514705','2027-01-05 19:41:26.514705',NULL,'2027-01-05 19:41:26.527811','{}','{"kind":"exploit","chance_of_improvement":0.6295037231418009,"chance_of_failure":0.0}');
INSERT INTO "trials" VALUES(2,9,2125129492,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"B","on":true}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":3.870194905163568,"std":0.07593309776565611,"interval":[3.720024975648465,4.021691520396941]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}','{}','[]','2027-01-05 19:41:26.678652','2027-01-05 19:41:26.678652',NULL,'2027-01-05 19:41:26.692278','{}','{"kind":"exploit","chance_of_improvement":0.3876834000370497,"chance_of_failure":0.0}');
INSERT INTO "trials" VALUES(2,10,2230099564,'completed','user',NULL,'{"°C":25.5,"n":2,"c":"B","on":true}',NULL,'{"y":1e-300}','{"y":0.1}','{}',NULL,'{"vial":"µ\u0000","n":1180591620717411303424}','[]','2027-01-05 19:41:26.710319',NULL,NULL,'2027-01-05 19:41:26.710319','{}',NULL);
INSERT INTO "trials" VALUES(2,11,2461994874,'failed','model','rig-1','{"°C":22.0,"n":4,"c":"B","on":false}',NULL,'{}','{}','{}','{"y":{"mean":0.504279748119094,"std":5.454620207286504,"interval":[-11.823718951074241,6.904642777278601]},"cost":{"mean":8.0,"std":0.0,"interval":[8.0,8.0]}}','{}','[]','2027-01-05 19:41:27.006836','2027-01-05 19:41:27.006836',NULL,'2027-01-05 19:41:27.030235','{}','{"kind":"exploit","chance_of_improvement":0.7115455131805014,"chance_of_failure":0.0}');
INSERT INTO "trials" VALUES(2,12,2461994874,'abandoned','model','rig-1','{"°C":21.0,"n":4,"c":"A","on":true}',NULL,'{}','{}','{}','{"y":{"mean":0.6095508494653494,"std":5.527421136577423,"interval":[-11.91922798687483,7.329829740658356]},"cost":{"mean":8.0,"std":0.0,"interval":[8.0,8.0]}}','{}','[]','2027-01-05 19:41:27.006836','2027-01-05 19:41:27.006836',NULL,NULL,'{}','{"kind":"exploit","chance_of_improvement":0.6862855525710809,"chance_of_failure":0.0}');
INSERT INTO "trials" VALUES(2,13,2351818179,'pending','model','rig-1','{"°C":24.0,"n":3,"c":"A","on":false}',NULL,'{}','{}','{}','{"y":{"mean":0.01857886260961591,"std":3.3680306994113844,"interval":[-7.406116945915206,3.3071580280925756]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}}','{}','[]','2027-01-05 19:41:27.006836','2027-01-05 19:41:27.006836',NULL,NULL,'{}','{"kind":"exploit","chance_of_improvement":0.8269097341929981,"chance_of_failure":0.0}');
INSERT INTO "trials" VALUES(2,14,2736265420,'queued','queued',NULL,'{"°C":25.5,"n":2,"c":"B","on":true}',NULL,'{}','{}','{}',NULL,'{}','[]','2027-01-05 19:41:27.105262',NULL,NULL,NULL,'{}',NULL);
INSERT INTO "trials" VALUES(4,1,198019425,'completed','user',NULL,'{"x":0.5}',NULL,'{"y":9.0,"ok":1.0}','{}','{}',NULL,'{}','[{"changed_at":"2027-01-05T19:41:27.314112Z","status":"completed","parameters":{"x":0.5},"outcomes":{"y":0.1,"ok":1.0},"censored":{"y":"below"},"noise":{},"gradients":{},"metadata":{}}]','2027-01-05 19:41:27.291048',NULL,NULL,'2027-01-05 19:41:27.291048','{"y":"above"}',NULL);
CREATE INDEX ix_trials_expiry ON trials (expires_at);
CREATE INDEX ix_trials_edit ON trials (study_id, edit);
CREATE INDEX ix_trials_status ON trials (study_id, status, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('studies',4);
COMMIT;
