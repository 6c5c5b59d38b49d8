BEGIN TRANSACTION;
CREATE TABLE access_keys (
	name VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	role VARCHAR NOT NULL, 
	studies VARCHAR, 
	created_at DATETIME NOT NULL, 
	revoked_at DATETIME, 
	CONSTRAINT pk_access_keys PRIMARY KEY (name), 
	CONSTRAINT uq_access_keys_digest UNIQUE (digest)
);
INSERT INTO "access_keys" VALUES('ana','a4524fc730ec49f8b58c508da3f11149d51a8feba14d31f6bc7947ed52f24f5e','manage',NULL,'2027-01-07 16:46:39.524089',NULL);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0005');
CREATE TABLE candidates (
	study_id INTEGER NOT NULL, 
	points JSON NOT NULL, revision INTEGER DEFAULT '1' NOT NULL, replaced JSON DEFAULT '[]' NOT NULL, 
	CONSTRAINT pk_candidates PRIMARY KEY (study_id), 
	CONSTRAINT fk_candidates_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "candidates" VALUES(3,'[{"id":"R1","a":0.1,"c":0.2},{"id":2,"a":0.7},{"id":null,"a":0.9}]',2,'["00d6bbc046fb5c43217b644df70eabd5a4136185d67a4359700a0dfd6bbb0fd9"]');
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
INSERT INTO "definitions" VALUES(3,2,'{"name":"listed","parameters":[{"name":"a","low":0.0,"high":1.0,"type":"float"},{"name":"c","active_if":"a < 0.5","renamed_from":"b","low":0.0,"high":1.0,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize"}],"candidate_labels":["id"],"seed":1}');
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
INSERT INTO "replies" VALUES(2,'observe','own','5536721d42414dfed0c17ddef0c3bc7c6497c1dea7c556a1255a99e6a1730927',200,'{"trials":[{"id":10,"status":"completed","source":"user","parameters":{"°C":25.5,"n":2,"c":"B","on":true},"suggested":null,"outcomes":{"y":1e-300,"cost":4.0},"censored":{},"noise":{"y":0.1},"gradients":{},"predicted":null,"reason":null,"worker":null,"batch":null,"well":null,"by":"ana","metadata":{"vial":"µ\u0000","n":1180591620717411303424},"history":[],"created_at":"2027-01-07T16:46:48.900330Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-07T16:46:48.900330Z"}],"warnings":[]}');
INSERT INTO "replies" VALUES(2,'suggest','batch','a693433699747ec88a3909ab6a70762202998957760c65e1871c64eb5bb9c981',200,'{"trials":[{"id":11,"status":"pending","source":"model","parameters":{"°C":20.5,"n":3,"c":"B","on":true},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":1.1590380793977406,"std":5.6420183111900535,"interval":[-10.36142447534158,12.00898024965522]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.43466446247673574,"chance_of_failure":0.0},"worker":"rig-1","batch":10,"well":"A1","by":"ana","metadata":{},"history":[],"created_at":"2027-01-07T16:46:49.289784Z","issued_at":"2027-01-07T16:46:49.289784Z","expires_at":null,"completed_at":null},{"id":12,"status":"pending","source":"model","parameters":{"°C":20.0,"n":2,"c":"B","on":true},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":0.5536578727714032,"std":5.406395396659114,"interval":[-10.365621779069265,11.145067050196683]},"cost":{"mean":4.0,"std":0.0,"interval":[4.0,4.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.49230007827770605,"chance_of_failure":0.0},"worker":"rig-1","batch":10,"well":"A2","by":"ana","metadata":{},"history":[],"created_at":"2027-01-07T16:46:49.289784Z","issued_at":"2027-01-07T16:46:49.289784Z","expires_at":null,"completed_at":null},{"id":13,"status":"pending","source":"model","parameters":{"°C":25.5,"n":3,"c":"B","on":true},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":{"y":{"mean":1.0662453460549874,"std":5.271691176952664,"interval":[-9.547935227688047,11.428596323410837]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}},"reason":{"kind":"exploit","chance_of_improvement":0.38990148214013454,"chance_of_failure":0.0},"worker":"rig-1","batch":10,"well":"B1","by":"ana","metadata":{},"history":[],"created_at":"2027-01-07T16:46:49.289784Z","issued_at":"2027-01-07T16:46:49.289784Z","expires_at":null,"completed_at":null}],"warnings":[],"stop":null}');
INSERT INTO "replies" VALUES(3,'create','new','3e89d3420ccf7b361dbba66d9d2c7c884a6bfd14cfad8ab462165e212dce406f',201,'{"name":"listed","parameters":[{"name":"a","context":false,"unit":null,"prior":null,"fidelity":null,"active_if":null,"max_move":null,"input_noise":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"},{"name":"b","context":false,"unit":null,"prior":null,"fidelity":null,"active_if":null,"max_move":null,"input_noise":null,"renamed_from":null,"previous_value":null,"low":0.0,"high":1.0,"step":null,"log":false,"type":"float"}],"outcomes":[{"name":"y","goal":"minimize","target":null,"type":"number","low":null,"high":null,"formula":null,"tolerance":0.0,"unit":null,"renamed_from":null}],"constraints":[],"safe":null,"candidate_labels":[],"learn_from":[],"cost":null,"algorithm":{"surrogate":{"type":"gp","kernel":"matern52","noise":"learned","refit":{"every":null,"skip":0,"last":null,"max_iterations":60,"bounds":{"lengthscale":null,"amplitude":null,"noise":null}},"gradients":"joint","gradient_noise":"learned","gradient_refit":true,"gradient_source":"reported","gradient_step":0.01},"acquisition":null,"feasibility":{"type":"probability"},"initial":{"count":3,"strategy":"sobol"},"trust_region":false,"min_distance":1e-8,"type":"bayes","multistart":8},"stop":{"max_trials":null,"max_cost":null,"ftol":0.0001,"patience":null,"polish":0},"expire_after":null,"seed":1,"title":null,"description":null,"tags":[],"candidate_count":5,"counts":{"queued":0,"pending":0,"completed":0,"failed":0,"abandoned":0},"spent_cost":null,"convergence":null,"trust_region":null,"created_at":"2027-01-07T16:46:49.527015Z","warnings":[]}');
INSERT INTO "replies" VALUES(3,'suggest','labelled','ba49b2396f8b07a81ec2d4b88458c2e73a8dd5e2d7878e088802b1ab0ed077ff',200,'{"trials":[{"id":1,"status":"pending","source":"initial","parameters":{"a":0.1,"c":0.2},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":null,"reason":null,"worker":null,"batch":1,"well":null,"by":"ana","metadata":{"id":"R1"},"history":[],"created_at":"2027-01-07T16:46:49.655176Z","issued_at":"2027-01-07T16:46:49.655176Z","expires_at":null,"completed_at":null},{"id":2,"status":"pending","source":"initial","parameters":{"a":0.9,"c":null},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":null,"reason":null,"worker":null,"batch":1,"well":null,"by":"ana","metadata":{},"history":[],"created_at":"2027-01-07T16:46:49.655176Z","issued_at":"2027-01-07T16:46:49.655176Z","expires_at":null,"completed_at":null},{"id":3,"status":"pending","source":"initial","parameters":{"a":0.7,"c":null},"suggested":null,"outcomes":{},"censored":{},"noise":{},"gradients":{},"predicted":null,"reason":null,"worker":null,"batch":1,"well":null,"by":"ana","metadata":{"id":2},"history":[],"created_at":"2027-01-07T16:46:49.655176Z","issued_at":"2027-01-07T16:46:49.655176Z","expires_at":null,"completed_at":null}],"warnings":[],"stop":null}');
INSERT INTO "replies" VALUES(4,'observe','bound','4b7cde9034df0f527ea7a98b1efeb593dce13856229aced4f6054d295b192a01',200,'{"trials":[{"id":1,"status":"completed","source":"user","parameters":{"x":0.5},"suggested":null,"outcomes":{"y":0.1,"ok":1.0},"censored":{"y":"below"},"noise":{},"gradients":{},"predicted":null,"reason":null,"worker":null,"batch":null,"well":null,"by":"ana","metadata":{},"history":[],"created_at":"2027-01-07T16:46:49.804111Z","issued_at":null,"expires_at":null,"completed_at":"2027-01-07T16:46:49.804111Z"}],"warnings":[]}');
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
	created_at DATETIME NOT NULL, token VARCHAR, title JSON, description JSON, tags JSON, 
	CONSTRAINT uq_studies_name UNIQUE (name)
);
INSERT INTO "studies" VALUES(2,'mixed',2,10,3186371746,14,'{"version":2,"outcomes":{"y":{"fit":{"hyperparameters":{"kernel.stationary.log_lengthscale":[-1.1106938247885019,-0.833264359118696,0.7017344248329989,0.8444442314316549],"kernel.stationary.log_amplitude":[0.9671638119692525],"likelihood.log_noise":[-5.307739611719503],"likelihood.curvature":[0.19345253215858693]},"log_density":-1.3707234277208518,"signal":0.8498280227785466,"form":[0.0,0.0,0.0,0,0,70.0,7.0],"fitted":10,"extremes":[1e-300,17.357142857142858],"restarted":10},"outliers":[]}},"progress":{"after":7,"noise":{"y":0.3007989980181444}}}','2027-01-07 16:46:47.099353','2b3ad7e3c0034c49','"µ\u0000"',NULL,'["Pd"]');
INSERT INTO "studies" VALUES(3,'listed',2,2,264124269,3,'{}','2027-01-07 16:46:49.527015','d1c0661a3122054d',NULL,NULL,NULL);
INSERT INTO "studies" VALUES(4,'assay',1,0,176608180,1,'{}','2027-01-07 16:46:49.765045','93129e6f560f09f5',NULL,NULL,NULL);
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
	completed_at DATETIME, censored JSON DEFAULT '{}' NOT NULL, reason JSON, batch BIGINT, well VARCHAR, "by" VARCHAR, 
	CONSTRAINT pk_trials PRIMARY KEY (study_id, id), 
	CONSTRAINT fk_trials_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "trials" VALUES(2,1,2930726953,'completed','initial',NULL,'{"°C":55.0,"n":5,"c":"A","on":false}',NULL,'{"y":3.25}','{}','{}',NULL,'{}','[{"changed_at":"2027-01-07T16:46:49.381186Z","status":"completed","parameters":{"°C":55.0,"n":5,"c":"A","on":false},"outcomes":{"y":12.857142857142858},"censored":{},"noise":{},"gradients":{},"metadata":{},"by":"ana"}]','2027-01-07 16:46:47.150487','2027-01-07 16:46:47.150487',NULL,'2027-01-07 16:46:47.173814','{}',NULL,1,NULL,'ana');
INSERT INTO "trials" VALUES(2,2,588647682,'completed','initial',NULL,'{"°C":40.0,"n":2,"c":"B","on":true}',NULL,'{"y":7.714285714285714}','{}','{}',NULL,'{}','[]','2027-01-07 16:46:47.228372','2027-01-07 16:46:47.228372',NULL,'2027-01-07 16:46:47.244523','{}',NULL,2,NULL,'ana');
INSERT INTO "trials" VALUES(2,3,927392229,'completed','initial',NULL,'{"°C":72.5,"n":7,"c":"B","on":true}',NULL,'{"y":17.357142857142858}','{}','{}',NULL,'{}','[]','2027-01-07 16:46:47.295713','2027-01-07 16:46:47.295713',NULL,'2027-01-07 16:46:47.314711','{}',NULL,3,NULL,'ana');
INSERT INTO "trials" VALUES(2,4,1259064587,'completed','model',NULL,'{"°C":45.5,"n":2,"c":"B","on":false}',NULL,'{"y":8.5}','{}','{}','{"y":{"mean":9.087902625219012,"std":4.60673703878273,"interval":[2.255362377018618,21.348508562216942]},"cost":{"mean":4.0,"std":0.0,"interval":[4.0,4.0]}}','{}','[]','2027-01-07 16:46:47.593476','2027-01-07 16:46:47.593476',NULL,'2027-01-07 16:46:47.625358','{}','{"kind":"exploit","chance_of_improvement":0.36619377754201154,"chance_of_failure":0.0}',4,NULL,'ana');
INSERT INTO "trials" VALUES(2,5,1615523707,'completed','model',NULL,'{"°C":38.5,"n":1,"c":"A","on":true}',NULL,'{"y":6.5}','{}','{}','{"y":{"mean":8.537363494868263,"std":3.0892775155217267,"interval":[4.452730766964924,17.302408752832655]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}','{}','[]','2027-01-07 16:46:47.871376','2027-01-07 16:46:47.871376',NULL,'2027-01-07 16:46:47.890418','{}','{"kind":"exploit","chance_of_improvement":0.354477645513476,"chance_of_failure":0.0}',5,NULL,'ana');
INSERT INTO "trials" VALUES(2,6,1859500270,'completed','model',NULL,'{"°C":26.0,"n":1,"c":"A","on":true}',NULL,'{"y":4.714285714285714}','{}','{}','{"y":{"mean":6.917850813675221,"std":2.4589281022939455,"interval":[3.089641817319352,13.205727114182366]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}','{}','[]','2027-01-07 16:46:48.141408','2027-01-07 16:46:48.141408',NULL,'2027-01-07 16:46:48.165186','{}','{"kind":"exploit","chance_of_improvement":0.375050565476056,"chance_of_failure":0.0}',6,NULL,'ana');
INSERT INTO "trials" VALUES(2,7,1980727441,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"A","on":false}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":4.4207902206368335,"std":3.0534759199717194,"interval":[-1.0396573302809589,11.410945690932051]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}','{}','[]','2027-01-07 16:46:48.419529','2027-01-07 16:46:48.419529',NULL,'2027-01-07 16:46:48.452800','{}','{"kind":"exploit","chance_of_improvement":0.6408765491518928,"chance_of_failure":0.0}',7,NULL,'ana');
INSERT INTO "trials" VALUES(2,8,2164531104,'completed','model',NULL,'{"°C":20.0,"n":2,"c":"A","on":false}',NULL,'{"y":4.857142857142858}','{}','{}','{"y":{"mean":4.111104748181823,"std":1.221329849049885,"interval":[1.8390760059285538,6.751845226217479]},"cost":{"mean":4.0,"std":0.0,"interval":[4.0,4.0]}}','{}','[]','2027-01-07 16:46:48.641905','2027-01-07 16:46:48.641905',NULL,'2027-01-07 16:46:48.656665','{}','{"kind":"exploit","chance_of_improvement":0.33858204768763955,"chance_of_failure":0.0}',8,NULL,'ana');
INSERT INTO "trials" VALUES(2,9,2376429878,'completed','model',NULL,'{"°C":20.0,"n":1,"c":"B","on":false}',NULL,'{"y":3.857142857142857}','{}','{}','{"y":{"mean":4.046978140835045,"std":0.8031422490344414,"interval":[2.480976168075967,5.682042221602934]},"cost":{"mean":2.0,"std":0.0,"interval":[2.0,2.0]}}','{}','[]','2027-01-07 16:46:48.839906','2027-01-07 16:46:48.839906',NULL,'2027-01-07 16:46:48.877556','{}','{"kind":"exploit","chance_of_improvement":0.37975667607695984,"chance_of_failure":0.0}',9,NULL,'ana');
INSERT INTO "trials" VALUES(2,10,2609247228,'completed','user',NULL,'{"°C":25.5,"n":2,"c":"B","on":true}',NULL,'{"y":1e-300}','{"y":0.1}','{}',NULL,'{"vial":"µ\u0000","n":1180591620717411303424}','[]','2027-01-07 16:46:48.900330',NULL,NULL,'2027-01-07 16:46:48.900330','{}',NULL,NULL,NULL,'ana');
INSERT INTO "trials" VALUES(2,11,2752080682,'failed','model','rig-1','{"°C":20.5,"n":3,"c":"B","on":true}',NULL,'{}','{}','{}','{"y":{"mean":1.1590380793977406,"std":5.6420183111900535,"interval":[-10.36142447534158,12.00898024965522]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}}','{}','[]','2027-01-07 16:46:49.289784','2027-01-07 16:46:49.289784',NULL,'2027-01-07 16:46:49.317503','{}','{"kind":"exploit","chance_of_improvement":0.43466446247673574,"chance_of_failure":0.0}',10,'A1','ana');
INSERT INTO "trials" VALUES(2,12,2752080682,'abandoned','model','rig-1','{"°C":20.0,"n":2,"c":"B","on":true}',NULL,'{}','{}','{}','{"y":{"mean":0.5536578727714032,"std":5.406395396659114,"interval":[-10.365621779069265,11.145067050196683]},"cost":{"mean":4.0,"std":0.0,"interval":[4.0,4.0]}}','{}','[]','2027-01-07 16:46:49.289784','2027-01-07 16:46:49.289784',NULL,NULL,'{}','{"kind":"exploit","chance_of_improvement":0.49230007827770605,"chance_of_failure":0.0}',10,'A2','ana');
INSERT INTO "trials" VALUES(2,13,2745109525,'pending','model','rig-1','{"°C":25.5,"n":3,"c":"B","on":true}',NULL,'{}','{}','{}','{"y":{"mean":1.0662453460549874,"std":5.271691176952664,"interval":[-9.547935227688047,11.428596323410837]},"cost":{"mean":6.0,"std":0.0,"interval":[6.0,6.0]}}','{}','[]','2027-01-07 16:46:49.289784','2027-01-07 16:46:49.289784',NULL,NULL,'{}','{"kind":"exploit","chance_of_improvement":0.38990148214013454,"chance_of_failure":0.0}',10,'B1','ana');
INSERT INTO "trials" VALUES(2,14,2978638913,'queued','queued',NULL,'{"°C":25.5,"n":2,"c":"B","on":true}',NULL,'{}','{}','{}',NULL,'{}','[]','2027-01-07 16:46:49.411372',NULL,NULL,NULL,'{}',NULL,NULL,NULL,'ana');
INSERT INTO "trials" VALUES(3,1,264124269,'pending','initial',NULL,'{"a":0.1,"c":0.2}',NULL,'{}','{}','{}',NULL,'{"id":"R1"}','[]','2027-01-07 16:46:49.655176','2027-01-07 16:46:49.655176',NULL,NULL,'{}',NULL,1,NULL,'ana');
INSERT INTO "trials" VALUES(3,2,264124269,'pending','initial',NULL,'{"a":0.9,"c":null}',NULL,'{}','{}','{}',NULL,'{}','[]','2027-01-07 16:46:49.655176','2027-01-07 16:46:49.655176',NULL,NULL,'{}',NULL,1,NULL,'ana');
INSERT INTO "trials" VALUES(3,3,264124269,'pending','initial',NULL,'{"a":0.7,"c":null}',NULL,'{}','{}','{}',NULL,'{"id":2}','[]','2027-01-07 16:46:49.655176','2027-01-07 16:46:49.655176',NULL,NULL,'{}',NULL,1,NULL,'ana');
INSERT INTO "trials" VALUES(4,1,176608180,'completed','user',NULL,'{"x":0.5}',NULL,'{"y":9.0,"ok":1.0}','{}','{}',NULL,'{}','[{"changed_at":"2027-01-07T16:46:49.832590Z","status":"completed","parameters":{"x":0.5},"outcomes":{"y":0.1,"ok":1.0},"censored":{"y":"below"},"noise":{},"gradients":{},"metadata":{},"by":"ana"}]','2027-01-07 16:46:49.804111',NULL,NULL,'2027-01-07 16:46:49.804111','{"y":"above"}',NULL,NULL,NULL,'ana');
CREATE INDEX ix_trials_status ON trials (study_id, status, id);
CREATE INDEX ix_trials_expiry ON trials (expires_at);
CREATE INDEX ix_trials_edit ON trials (study_id, edit);
CREATE INDEX ix_trials_batch ON trials (study_id, batch, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('studies',4);
COMMIT;
