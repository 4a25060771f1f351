-- Holds one row once the operator has trusted a version of swarmdeck.yaml: its very bytes.
CREATE TABLE trusted_settings (base64 TEXT NOT NULL);
