-- Watched tables. A watch is stored nowhere but in the argument of its triggers: a JSON object with `namespace`,
-- `class`, `key` and `columns`.

-- A row as the write of a record. Null for no row.
CREATE FUNCTION weirgate.record_of(watch jsonb, source text, fields jsonb) RETURNS jsonb
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $function$
DECLARE
    missing text := (SELECT min(name) FROM jsonb_array_elements_text((watch->'key') || (watch->'columns')) AS name WHERE NOT fields ? name);
    id jsonb := (SELECT jsonb_agg(fields->name ORDER BY place) FROM jsonb_array_elements_text(watch->'key') WITH ORDINALITY AS key (name, place));
BEGIN
    IF missing IS NOT NULL THEN
        RAISE 'it has no column % any more; watch it again', quote_ident(missing);
    END IF;
    IF watch->'columns' <> '[]' THEN
        fields := (SELECT jsonb_object_agg(name, fields->name) FROM jsonb_array_elements_text(watch->'columns') AS name);
    END IF;
    RETURN jsonb_build_object('class', watch->'class', 'source', source, 'fields', fields,
                              'id', CASE jsonb_array_length(id) WHEN 1 THEN id->>0 ELSE id::text END);
END $function$;

CREATE FUNCTION weirgate.report(watch jsonb, code text, message text) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $function$
    SELECT weirgate.deposit(watch->>'namespace', json_build_object('trouble', json_build_object('code', code, 'message', message)))
$function$;

-- It runs after the row is locked, so the changes of one row get their keys in the order of their commits.
-- The settings keep a writer's session from changing how values are spelled.
CREATE FUNCTION weirgate.capture() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' SET datestyle = 'ISO'
SET intervalstyle = 'iso_8601' SET extra_float_digits = 1 SET bytea_output = 'hex' AS $function$
DECLARE
    watch jsonb := TG_ARGV[0];
    source text := format('%I.%I', TG_TABLE_SCHEMA, TG_TABLE_NAME);
    earlier jsonb;
    later jsonb;
    trouble text;
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        PERFORM weirgate.report(watch, 'TABLE_TRUNCATED', format('table %s was truncated, and its records of class %s were kept', source, watch->'class'));
        RETURN NULL;
    END IF;
    -- What cannot be read must not fail the application's write. Nothing is written in here, so it takes no transaction id.
    BEGIN
        later := weirgate.record_of(watch, source, to_jsonb(NEW));
        IF octet_length(later::text) > 8388608 THEN
            RAISE 'the row with the id % has over 8 MiB', later->'id';
        END IF;
    EXCEPTION WHEN data_exception OR program_limit_exceeded OR raise_exception THEN
        later := NULL;
        trouble := SQLERRM;
    END;
    BEGIN
        earlier := weirgate.record_of(watch, source, to_jsonb(OLD));
    EXCEPTION WHEN data_exception OR program_limit_exceeded OR raise_exception THEN
        trouble := coalesce(trouble, SQLERRM);
    END;
    IF trouble IS NOT NULL THEN
        PERFORM weirgate.report(watch, 'ROW_UNREADABLE', format('a row of table %s could not be read at its %s: %s', source, TG_OP, trouble));
    END IF;
    IF earlier IS NOT NULL AND (TG_OP = 'DELETE' OR earlier->'id' <> later->'id') THEN
        PERFORM weirgate.deposit(watch->>'namespace', json_build_object('write', earlier - 'fields' || '{"delete": true}'));
    END IF;
    IF later IS NOT NULL AND later::text IS DISTINCT FROM earlier::text THEN
        PERFORM weirgate.deposit(watch->>'namespace', json_build_object('write', later));
    END IF;
    RETURN NULL;
END $function$;

-- The name sorts early, so that it fires before triggers that change the row again.
CREATE FUNCTION weirgate.trigger_of(namespace text) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $function$
    SELECT '_weirgate_ns' || weirgate.number_of(namespace)
$function$;

CREATE FUNCTION weirgate.watches(namespace text) RETURNS TABLE (watched regclass, watch jsonb)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $function$
    SELECT tgrelid::regclass, convert_from(substring(tgargs FOR length(tgargs) - 1), getdatabaseencoding())::jsonb
        || jsonb_build_object('table', tgrelid::regclass::text, 'enabled', tgenabled IN ('O', 'A'))
    FROM pg_trigger
    WHERE tgname = weirgate.trigger_of(namespace) AND tgfoid = 'weirgate.capture'::regproc AND tgparentid = 0
$function$;

CREATE FUNCTION weirgate.table_named(given text) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $function$
DECLARE
    parts text[] := parse_ident(given);
    named regclass;
BEGIN
    IF cardinality(parts) = 1 THEN
        parts := ARRAY['public'] || parts;
    END IF;
    SELECT pg_class.oid INTO named FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
        WHERE ARRAY[nspname::text, relname::text] = parts;
    IF named IS NULL THEN
        RAISE 'there is no table % in the database %; write it as in SQL, such as sales."Orders"',
            (SELECT string_agg(quote_ident(part), '.') FROM unnest(parts) AS part), current_database();
    END IF;
    RETURN named;
END $function$;

CREATE FUNCTION weirgate.watch(namespace text, given text, options jsonb) RETURNS jsonb
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' SET datestyle = 'ISO'
SET intervalstyle = 'iso_8601' SET extra_float_digits = 1 SET bytea_output = 'hex'
SET lock_timeout = '2s' SET row_security = off AS $function$
DECLARE
    target regclass := weirgate.table_named(given);
    facts pg_class := (SELECT pg_class FROM pg_class WHERE oid = target);
    primary_key pg_constraint := (SELECT pg_constraint FROM pg_constraint WHERE conrelid = target AND contype = 'p');
    its_class text := coalesce(options->>'class', facts.relname);
    its_columns jsonb := coalesce(options->'columns', '[]');
    other text;
    settings jsonb;
BEGIN
    IF (SELECT nspname FROM pg_namespace WHERE oid = facts.relnamespace) ~ '^(weirgate(_ns[0-9]+)?|pg_.*|information_schema)$' THEN
        RAISE '% belongs to Weirgate or to PostgreSQL, and cannot be watched', target;
    ELSIF facts.relkind NOT IN ('r', 'p') THEN
        RAISE '% is not a table; watch the tables behind it', target;
    ELSIF primary_key.conkey IS NULL OR primary_key.condeferrable THEN
        RAISE 'table % needs a primary key that is not deferrable, to give its records their ids', target;
    END IF;
    SELECT min(name) INTO other FROM jsonb_array_elements_text(its_columns) AS name WHERE NOT EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = target AND attname::text = name AND attnum > 0 AND NOT attisdropped);
    IF other IS NOT NULL THEN
        RAISE 'table % has no column %', target, quote_ident(other);
    END IF;
    SELECT min(watched::text) INTO other FROM weirgate.watches(namespace) WHERE watch->>'class' = its_class AND watched <> target;
    IF other IS NOT NULL THEN
        RAISE 'table % has the class % already; give this one another', other, its_class;
    END IF;
    settings := jsonb_build_object('namespace', namespace, 'class', its_class, 'columns', its_columns, 'key', (
        SELECT jsonb_agg(attname ORDER BY array_position(primary_key.conkey, attnum))
        FROM pg_attribute WHERE attrelid = target AND attnum = ANY (primary_key.conkey)));
    EXECUTE format(
        'CREATE OR REPLACE TRIGGER %1$I AFTER INSERT OR UPDATE OR DELETE ON %3$s FOR EACH ROW EXECUTE FUNCTION weirgate.capture(%4$L);
         CREATE OR REPLACE TRIGGER %2$I AFTER TRUNCATE ON %3$s EXECUTE FUNCTION weirgate.capture(%4$L)',
        weirgate.trigger_of(namespace), weirgate.trigger_of(namespace) || '_truncate', target, settings);
    -- Making a trigger has locked the writers out, so each change is either in this copy or after it.
    IF options->'existing' = 'true' THEN
        EXECUTE format(
            'SELECT count(weirgate.deposit($1, json_build_object(''write'', weirgate.record_of($2, $3, to_jsonb(each_row.*))))) FROM %s %s AS each_row',
            CASE facts.relkind WHEN 'r' THEN 'ONLY' END, target) USING namespace, settings, target::text;
    END IF;
    RETURN (SELECT watch FROM weirgate.watches(namespace) WHERE watched = target);
EXCEPTION
    WHEN insufficient_privilege THEN
        RAISE '%; have its owner run: GRANT USAGE ON SCHEMA % TO %; GRANT % ON % TO %', SQLERRM, facts.relnamespace::regnamespace,
            quote_ident(current_user), CASE WHEN options->'existing' = 'true' THEN 'TRIGGER, SELECT' ELSE 'TRIGGER' END, target, quote_ident(current_user);
    WHEN duplicate_object THEN
        RAISE 'table % shares rows with a partition or a partitioned table that is watched already', target;
    WHEN lock_not_available THEN
        RAISE 'an open transaction has been using table % for over 2s; try again when it has ended', target;
END $function$;

CREATE FUNCTION weirgate.unwatch(namespace text, given text) RETURNS jsonb
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '2s' AS $function$
DECLARE
    target regclass := weirgate.table_named(given);
    ended jsonb := (SELECT watch FROM weirgate.watches(namespace) WHERE watched = target);
    statements text := format('DROP TRIGGER %1$I ON %3$s; DROP TRIGGER IF EXISTS %2$I ON %3$s',
        weirgate.trigger_of(namespace), weirgate.trigger_of(namespace) || '_truncate', target);
BEGIN
    IF ended IS NULL THEN
        RAISE 'table % is not watched in this namespace', target;
    END IF;
    EXECUTE statements;
    RETURN ended;
EXCEPTION
    WHEN insufficient_privilege THEN
        RAISE '%; have its owner run: %', SQLERRM, statements;
    WHEN lock_not_available THEN
        RAISE 'an open transaction has been using table % for over 2s; try again when it has ended', target;
END $function$;
