-- What applications call. It goes into the catalog's schema, and serves every namespace.

CREATE FUNCTION weirgate.number_of(namespace text) RETURNS int8
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $function$
DECLARE
    its_number int8 := (SELECT number FROM weirgate.namespaces WHERE key = convert_to(namespace, 'UTF8') AND ready = 1);
BEGIN
    IF its_number IS NULL THEN
        RAISE 'Weirgate has no namespace %', quote_nullable(namespace) USING HINT = '`weirgate namespaces create` makes one.';
    END IF;
    RETURN its_number;
END $function$;

CREATE FUNCTION weirgate.deposit(namespace text, content json) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $function$
DECLARE
    body bytea := convert_to(content::text, 'UTF8');
BEGIN
    IF octet_length(body) > 16777216 THEN
        RAISE program_limit_exceeded USING MESSAGE = format('Weirgate takes rows of up to 16 MiB, and this one has %s bytes', octet_length(body));
    END IF;
    EXECUTE format('INSERT INTO %I.inbox (at, body) VALUES ($1, $2)', 'weirgate_ns' || weirgate.number_of(namespace))
        USING (extract(epoch FROM clock_timestamp()) * 1000)::int8, body;
    IF current_setting('weirgate.notify', true) IS DISTINCT FROM 'off' THEN
        PERFORM pg_notify('weirgate_inbox', namespace);
    END IF;
END $function$;

-- The two that run with their owner's rights take only built-in types, so no cast of a caller's runs with those rights.
CREATE FUNCTION weirgate.enqueue(
    queue text, payload text, key text DEFAULT NULL, dedupe text DEFAULT NULL, delay interval DEFAULT NULL,
    priority int4 DEFAULT NULL, namespace text DEFAULT 'default'
) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $function$
BEGIN
    PERFORM weirgate.deposit(namespace, json_build_object('enqueue', json_build_object(
        'queue', coalesce(queue, ''),
        'job', json_build_object(
            'payload', payload::json, 'key', key, 'dedupe', dedupe, 'priority', priority,
            'delay', greatest(ceil(extract(epoch FROM delay) * 1000), 0) || 'ms'))));
END $function$;

CREATE FUNCTION weirgate.publish(
    type text, data text, subject text DEFAULT NULL, id text DEFAULT NULL, source text DEFAULT 'postgres',
    namespace text DEFAULT 'default'
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $function$
BEGIN
    id := coalesce(id, gen_random_uuid()::text);
    PERFORM weirgate.deposit(namespace, json_build_object('publish', json_build_object(
        'specversion', '1.0', 'type', type, 'source', source, 'id', id, 'subject', subject,
        'time', clock_timestamp(), 'datacontenttype', 'application/json', 'data', data::json)));
    RETURN id;
END $function$;

-- For json and jsonb. These run with the caller's rights.
CREATE FUNCTION weirgate.enqueue(
    queue text, payload anyelement, key text DEFAULT NULL, dedupe text DEFAULT NULL, delay interval DEFAULT NULL,
    priority int4 DEFAULT NULL, namespace text DEFAULT 'default'
) RETURNS void LANGUAGE sql AS $function$
    SELECT weirgate.enqueue(queue, payload::pg_catalog.text, key, dedupe, delay, priority, namespace)
$function$;

CREATE FUNCTION weirgate.publish(
    type text, data anyelement, subject text DEFAULT NULL, id text DEFAULT NULL, source text DEFAULT 'postgres',
    namespace text DEFAULT 'default'
) RETURNS text LANGUAGE sql AS $function$
    SELECT weirgate.publish(type, data::pg_catalog.text, subject, id, source, namespace)
$function$;

-- Lets a role call those four, and nothing else.
CREATE FUNCTION weirgate.allow(role regrole) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $function$
DECLARE
    functions text := (SELECT string_agg(oid::regprocedure::text, ', ') FROM pg_proc
                       WHERE pronamespace = 'weirgate'::regnamespace AND proname IN ('enqueue', 'publish'));
BEGIN
    EXECUTE format('GRANT USAGE ON SCHEMA weirgate TO %1$s; GRANT EXECUTE ON FUNCTION %2$s TO %1$s', role, functions);
END $function$;
