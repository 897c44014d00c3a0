// Made by `npm run generate` from the server's OpenAPI document. Do not edit.
export interface paths {
    "/api/v1/activity": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get arrivals, completions, faults and backlog over time */
        get: operations["get_activity"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/alerts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List alerts */
        get: operations["list_alerts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/alerts/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show an alert with its episodes */
        get: operations["get_alert"];
        /** Define an alert */
        put: operations["define_alert"];
        post?: never;
        /**
         * Delete an alert
         * @description If it fires, its channels are told.
         */
        delete: operations["delete_alert"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Deploy models and set definitions, all or nothing */
        post: operations["apply"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/atomic": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Run several commands as one */
        post: operations["atomic"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List who did what, newest first */
        get: operations["list_audit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/audit/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show an entry of the audit trail */
        get: operations["get_audit_entry"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/backup": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Take a backup of every namespace, the tokens and the signing secret
         * @description If it fails on the way, the connection is broken off. `weirgate backup --verify` tells whether a file is whole.
         */
        get: operations["back_up"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/blackout-previews": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Get the next periods of a blackout that is not saved */
        post: operations["preview_blackout"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/blackouts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List blackouts */
        get: operations["list_blackouts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/blackouts/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a blackout */
        get: operations["get_blackout"];
        /** Define a blackout */
        put: operations["define_blackout"];
        post?: never;
        /** Delete a blackout */
        delete: operations["delete_blackout"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/blackouts/{name}/end": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End the period of a blackout that is on now
         * @description Its later periods still come.
         */
        post: operations["end_blackout"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/calendar": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get what schedules and blackouts plan for a span of time
         * @description It goes by their definitions, so it takes no account of pauses. It looks at the first 1,000 schedules.
         */
        get: operations["get_calendar"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/channels": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List channels */
        get: operations["list_channels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/channels/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a channel */
        get: operations["get_channel"];
        /** Define a channel */
        put: operations["define_channel"];
        post?: never;
        /**
         * Delete a channel
         * @description Its waiting notifications stay in its queue.
         */
        delete: operations["delete_channel"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/channels/{name}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a test notification, once, and say what happened
         * @description It makes no job, so no pause stops it. It ignores an idempotency key.
         */
        post: operations["test_channel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/definitions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the definitions of every kind as they were stated */
        get: operations["list_definitions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/doctor": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check the server, its store and the caller's namespaces
         * @description It answers with 200 whatever it finds, even while the store is down.
         */
        get: operations["doctor"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/episodes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the episodes of every alert, newest first */
        get: operations["list_episodes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the events of the log, oldest first
         * @description A page may be short or empty and still have a `next`. With `Accept: application/cloudevents-batch+json` the body
         *     is the items alone, and `next` is in the header `Next-Cursor`.
         */
        get: operations["list_events"];
        put?: never;
        /**
         * Publish CloudEvents
         * @description In the structured or the batch mode of the HTTP binding, or in the binary mode: the attributes as `ce-` headers,
         *     and any data as the body.
         */
        post: operations["publish_events"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/events/{position}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show an event */
        get: operations["get_event"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/failovers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the moves of namespaces between nodes, newest first
         * @description They are kept for 30 days.
         */
        get: operations["list_failovers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List faults, newest first */
        get: operations["list_faults"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults/groups": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count faults in groups
         * @description Grouping by `category` covers all categories, unless the filter names one.
         */
        get: operations["group_faults"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a fault */
        get: operations["get_fault"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults/{id}/abort": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Abort the failed job, or cancel the failed step's instance */
        post: operations["abort_fault"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults/{id}/back": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Go back from the failed step to an earlier one */
        post: operations["go_back_from_fault"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults/{id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Try the failed job or step again */
        post: operations["retry_fault"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/faults/{id}/skip": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Count the failed job or step as completed */
        post: operations["skip_fault"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Search instances, ended ones too, newest first */
        get: operations["list_instances"];
        put?: never;
        /** Start instances */
        post: operations["start_instances"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show an instance with its variables and active steps */
        get: operations["get_instance"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/back": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Go back from an instance's only faulted step to an earlier one */
        post: operations["go_back_in_instance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cancel an instance */
        post: operations["cancel_instance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/fire": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Fire a timer that the instance waits for, before it is due */
        post: operations["fire_timer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a suspended instance */
        post: operations["resume_instance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Try an instance's only faulted step again */
        post: operations["retry_instance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/skip": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Count an instance's only faulted step as completed */
        post: operations["skip_in_instance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/suspend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Suspend an instance: its jobs, timers and messages wait */
        post: operations["suspend_instance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/trace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get what an instance has done, oldest first */
        get: operations["get_trace"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/instances/{id}/variables": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Set variables in the instance's own scope */
        patch: operations["set_variables"];
        trace?: never;
    };
    "/api/v1/jobs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Search jobs, finished ones too, newest first */
        get: operations["list_jobs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/heartbeats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Extend leases */
        post: operations["heartbeats"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/results": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Complete, fail or release jobs
         * @description It needs no idempotency key, and ignores one: a token counts once.
         */
        post: operations["results"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a job */
        get: operations["get_job"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}/abort": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Abort a job
         * @description For a task of a process, this cancels the instance.
         */
        post: operations["abort_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}/back": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Go back from a faulted task to an earlier step */
        post: operations["go_back_from_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}/release": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take a job from its worker, with no attempt spent
         * @description The worker's result is then refused.
         */
        post: operations["release_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Retry a faulted job, with all its attempts */
        post: operations["retry_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}/run-now": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** End a job's delay or backoff */
        post: operations["run_job_now"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/jobs/{id}/skip": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Count a faulted job as completed */
        post: operations["skip_job"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the types of links that are defined, with their fan-out */
        get: operations["list_link_types"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/links/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a type of link with its fan-out */
        get: operations["get_link_type"];
        /** Define a type of link */
        put: operations["define_link_type"];
        post?: never;
        /**
         * Delete the definition of a type of link
         * @description The links stay, and pass no more updates on.
         */
        delete: operations["delete_link_type"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Publish messages */
        post: operations["publish_messages"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List namespaces */
        get: operations["list_namespaces"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a namespace */
        get: operations["get_namespace"];
        /** Make a namespace, unless it is there */
        put: operations["create_namespace"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{name}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Pause a namespace */
        post: operations["pause_namespace"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{name}/preferred-node": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Run a namespace on this node whenever it can */
        put: operations["prefer_node"];
        post?: never;
        /** Let a namespace run on any node */
        delete: operations["prefer_no_node"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/namespaces/{name}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a namespace */
        post: operations["resume_namespace"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/nodes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the nodes, each with its role in every namespace */
        get: operations["list_nodes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/nodes/{node}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a node */
        get: operations["get_node"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/nodes/{node}/disable": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move namespaces off a node, which then never takes over
         * @description It answers once they have moved, or after 5 s. It is refused if no other node could take them.
         */
        post: operations["disable_node"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/nodes/{node}/drain": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move namespaces off a node, which then takes over only if no other can
         * @description It answers once they have moved, or after 5 s. It is refused if no other node could take them.
         */
        post: operations["drain_node"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/nodes/{node}/enable": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Let a node that is drained, disabled or has stepped back run namespaces again */
        post: operations["enable_node"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Pause every namespace */
        post: operations["pause_everything"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/pauses": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the pauses that are on in a namespace */
        get: operations["list_pauses"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/policies": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List policies */
        get: operations["list_policies"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/policies/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a policy */
        get: operations["get_policy"];
        /**
         * Define a policy
         * @description It holds for failures from now on. Open faults stay as they are.
         */
        put: operations["define_policy"];
        post?: never;
        /** Delete a policy */
        delete: operations["delete_policy"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List processes */
        get: operations["list_processes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a process */
        get: operations["get_process"];
        /**
         * Set all settings of a process
         * @description Its model may be deployed later.
         */
        put: operations["define_process"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Change some settings of a process
         * @description Null gives a setting its default again.
         */
        patch: operations["amend_process"];
        trace?: never;
    };
    "/api/v1/processes/{process}/elements": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count the steps and open faults on each element
         * @description Elements with neither are left out. It has one page.
         */
        get: operations["list_elements"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/instances": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Start an instance, and perhaps wait for its result */
        post: operations["start_instance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stop the deliveries and timers of a process */
        post: operations["pause_process"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a process */
        post: operations["resume_process"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Delete the settings of a process
         * @description Its models and instances stay, under the default settings.
         */
        delete: operations["delete_process_settings"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/versions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the versions of a process, newest first */
        get: operations["list_versions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/processes/{process}/xml": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the file that a process came in */
        get: operations["get_model"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List queues */
        get: operations["list_queues"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues/{queue}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a queue */
        get: operations["get_queue"];
        /** Set all settings of a queue */
        put: operations["define_queue"];
        post?: never;
        /**
         * Delete a queue's definition
         * @description Its jobs stay, under the default settings. A queue that has never had a job goes altogether.
         */
        delete: operations["delete_queue"];
        options?: never;
        head?: never;
        /**
         * Change some settings of a queue
         * @description Null gives a setting its default again.
         */
        patch: operations["amend_queue"];
        trace?: never;
    };
    "/api/v1/queues/{queue}/close-breaker": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Close a queue's breaker
         * @description Its jobs go out again, and their failures cost attempts. A breaker that is closed stays as it is.
         */
        post: operations["close_breaker"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues/{queue}/jobs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Enqueue jobs */
        post: operations["enqueue"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues/{queue}/leases": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lease jobs
         * @description It ignores an idempotency key: jobs whose answer is lost come back when their lease lapses.
         */
        post: operations["lease"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues/{queue}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stop a queue's deliveries */
        post: operations["pause_queue"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/queues/{queue}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a queue */
        post: operations["resume_queue"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/records": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Change several records, all or none */
        post: operations["write_records"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/records/{class}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the records of a class, by id
         * @description A page may be short or empty and still have a `next`.
         */
        get: operations["list_records"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/records/{class}/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a record */
        get: operations["get_record"];
        /** Create a record, or replace its fields */
        put: operations["put_record"];
        post?: never;
        /** Delete a record and its links */
        delete: operations["delete_record"];
        options?: never;
        head?: never;
        /**
         * Change some fields of a record
         * @description `fields` is a JSON merge patch: null removes a field.
         */
        patch: operations["patch_record"];
        trace?: never;
    };
    "/api/v1/records/{class}/{id}/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the changes of a record, newest first
         * @description A deleted record has a history too. It ends where the log was groomed.
         */
        get: operations["list_record_history"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/records/{class}/{id}/links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the links from a record, and then those to it */
        get: operations["list_links"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/records/{class}/{id}/links/{type}/{target_class}/{target_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Link a record to another */
        put: operations["add_link"];
        post?: never;
        /** Remove a link */
        delete: operations["remove_link"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List recoveries */
        get: operations["list_recoveries"];
        put?: never;
        /** Act on the open faults that match a filter */
        post: operations["create_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a recovery */
        get: operations["get_recovery"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/batches": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a recovery's batches, oldest first */
        get: operations["list_recovery_batches"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cancel a recovery; the faults that remain stay open */
        post: operations["cancel_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/items": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a recovery's faults with their outcomes, in the order of their turns */
        get: operations["list_recovery_items"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/pace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give a recovery another rate and batch size */
        post: operations["pace_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Pause a recovery */
        post: operations["pause_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recoveries/{id}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a recovery */
        post: operations["resume_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/recovery-previews": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** See what a recovery would act on, and what is in its way */
        post: operations["preview_recovery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End the pause of everything
         * @description Narrower pauses stay.
         */
        post: operations["resume_everything"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedule-previews": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Get the next runs of a schedule that is not saved */
        post: operations["preview_schedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List schedules */
        get: operations["list_schedules"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a schedule with its next and last runs */
        get: operations["get_schedule"];
        /** Define a schedule */
        put: operations["define_schedule"];
        post?: never;
        /**
         * Delete a schedule
         * @description The work that it has made stays.
         */
        delete: operations["delete_schedule"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules/{name}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stop a schedule's runs */
        post: operations["pause_schedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules/{name}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Resume a schedule */
        post: operations["resume_schedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/schedules/{name}/run": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Run a schedule now, out of turn
         * @description The answer has the id of the job, instance or message, or of a standing rule's recovery: none if no fault matches.
         */
        post: operations["run_schedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/searches": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List saved searches */
        get: operations["list_searches"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/searches/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a saved search */
        get: operations["get_search"];
        /** Save a search */
        put: operations["define_search"];
        post?: never;
        /** Delete a saved search */
        delete: operations["delete_search"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show who the caller is */
        get: operations["get_session"];
        put?: never;
        /**
         * Sign in with a token or a link
         * @description The answer sets a cookie, which stands for the token in requests from the server's own pages.
         */
        post: operations["sign_in"];
        /**
         * Sign out
         * @description The session ends on every node. Without one, nothing happens.
         */
        delete: operations["sign_out"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the settings of the node that answers, and where each came from
         * @description Secrets are hidden. It has one page.
         */
        get: operations["list_settings"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sign-in-links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make a link that signs in once, with the caller's rights */
        post: operations["create_sign_in_link"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/signing-secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show the secret that the server made for signing pushes and webhooks */
        get: operations["get_signing_secret"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/subscriptions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List subscriptions with their lag, by name */
        get: operations["list_subscriptions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/subscriptions/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show a subscription with its lag */
        get: operations["get_subscription"];
        /**
         * Define a subscription
         * @description An edit keeps its watermark.
         */
        put: operations["define_subscription"];
        post?: never;
        /**
         * Delete a subscription
         * @description The work that it has made and its open faults stay.
         */
        delete: operations["delete_subscription"];
        options?: never;
        head?: never;
        /**
         * Change some settings of a subscription
         * @description Null removes a setting.
         */
        patch: operations["amend_subscription"];
        trace?: never;
    };
    "/api/v1/subscriptions/{name}/disable": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Disable a subscription
         * @description Its watermark stays where it is.
         */
        post: operations["disable_subscription"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/subscriptions/{name}/enable": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Enable a subscription
         * @description It is refused if events have come meanwhile and `backlog` is not given.
         */
        post: operations["enable_subscription"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/subscriptions/{name}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Hold back a subscription's actions */
        post: operations["pause_subscription"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/subscriptions/{name}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Resume a subscription
         * @description It acts on all that came meanwhile.
         */
        post: operations["resume_subscription"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/subscriptions/{name}/rewind": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move a subscription's watermark back
         * @description It acts again on the events in between.
         */
        post: operations["rewind_subscription"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/subscriptions/{name}/skip": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move a subscription's watermark forward
         * @description It never acts on the events in between. A trial from the watermark counts the matches among them.
         */
        post: operations["skip_subscription"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List tokens */
        get: operations["list_tokens"];
        put?: never;
        /** Make a token */
        post: operations["create_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revoke a token */
        delete: operations["revoke_token"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/trials": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Try a subscription or criteria on past events
         * @description It acts on nothing. It answers after about half a second, with the position that it has reached.
         */
        post: operations["try_subscription"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/upcoming": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List what is coming due, soonest first
         * @description Delayed jobs, timers, the next run of each schedule, and the next start and end of each blackout. It has one page.
         */
        get: operations["list_upcoming"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/watches": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the watched tables */
        get: operations["list_watches"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/watches/{table}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Turn a table's row changes into record changes
         * @description The table is written as in SQL; without a schema it is in `public`. Watching it again replaces the settings.
         */
        put: operations["watch_table"];
        post?: never;
        /** Stop watching a table; its records stay */
        delete: operations["unwatch_table"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/why/{what}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Give every reason that something is not moving
         * @description It takes an id of any namespace of the caller, a business key, or a name.
         */
        get: operations["why"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @description It has exactly one of `enqueue`, `start`, `message`, `notify` and `recover`. */
        Action: {
            /**
             * Format: int32
             * @description For `recover`, as in a recovery.
             */
            batch?: number | null;
            /** @description A queue. */
            enqueue?: string | null;
            /** @description The job's key, the instance's business key, or the message's correlation key. */
            key?: string | null;
            /**
             * Format: int32
             * @description For `recover`: the most faults in one run, the oldest ones. The default is 1,000.
             */
            max?: number | null;
            /** @description The name of a message. */
            message?: string | null;
            /** @description A channel. */
            notify?: string | null;
            payload?: components["schemas"]["Json"] | null;
            /** @description The type of an event to append to the log. `payload` is its data, and `key` its subject. */
            publish?: string | null;
            /**
             * @description For `recover`, as in a recovery.
             * @example 100/1m
             */
            rate?: string | null;
            /** @description A saved search for faults, which are retried. */
            recover?: string | null;
            /** @description A process. */
            start?: string | null;
            /** @description For `start` and `message`. */
            variables?: components["schemas"]["Variables"];
        };
        Activity: {
            /** @description One for each step since the namespace was made, oldest first. The last step is not over yet. */
            points: components["schemas"]["ActivityPoint"][];
            /** @description It depends on `within` alone. */
            step: components["schemas"]["Duration"];
        };
        ActivityPoint: {
            /**
             * Format: int64
             * @description Within the step: new jobs, started instances, or events appended to the log.
             */
            arrived: number;
            /** @description When the step began: a multiple of its length since 1970. */
            at: components["schemas"]["Time"];
            /**
             * Format: int64
             * @description At its end: waiting jobs, unfinished instances, or the events that a subscription is behind.
             */
            backlog: number;
            /**
             * Format: int64
             * @description Within the step: completed jobs or instances, or the matches of a subscription.
             */
            completed: number;
            /**
             * Format: int64
             * @description Within the step: new faults that need recovery.
             */
            faulted: number;
            /**
             * Format: int64
             * @description At its end.
             */
            open_faults: number;
        };
        Alert: {
            /** @description The episodes that have not ended, oldest first. */
            firing: components["schemas"]["Episode"][];
            name: string;
            next_check?: components["schemas"]["Time"] | null;
            /** @description The last 20 that have ended, newest first. */
            past: components["schemas"]["Episode"][];
            /** @description What `why` says of the alert. */
            reasons: components["schemas"]["Cause"][];
            settings: components["schemas"]["AlertDefinition"];
        };
        /**
         * @description It watches one of four things: `faults`; queues, by `age` or `depth`; subscriptions, by `lag` or `behind`; or the
         *     `doctor`.
         */
        AlertDefinition: {
            age?: components["schemas"]["Duration"] | null;
            /**
             * Format: int32
             * @description It fires when a subscription is so many events behind.
             */
            behind?: number | null;
            clear_after?: components["schemas"]["Duration"] | null;
            /**
             * Format: int32
             * @description It fires at so many faults. The default is 1.
             */
            count?: number | null;
            cron?: string | null;
            /**
             * Format: int32
             * @description It fires at so many waiting jobs that are due.
             */
            depth?: number | null;
            doctor?: components["schemas"]["FindingFilter"] | null;
            every?: components["schemas"]["Duration"] | null;
            faults?: components["schemas"]["FaultFilter"] | null;
            lag?: components["schemas"]["Duration"] | null;
            /** @description Channels. */
            notify?: string[];
            /** @description For `age` and `depth`. The default is every queue but those of channels. */
            queues?: string[];
            /** @description For `lag` and `behind`. The default is every subscription. */
            subscriptions?: string[];
            within?: components["schemas"]["Duration"] | null;
            /** @description For `cron`. The default is UTC. */
            zone?: string | null;
        };
        Appended: {
            /** @description An event with its source and id is in the log already, at `position`. */
            duplicate: boolean;
            /**
             * Format: int64
             * @description Its place in the log.
             */
            position: number;
        };
        AppendedEvents: {
            /** @description In the order of the request. */
            results: components["schemas"]["Appended"][];
        };
        Applied: {
            items: components["schemas"]["AppliedItem"][];
        };
        AppliedItem: {
            change: components["schemas"]["Change"];
            /** @description Such as `attempts: 5 -> 10`. */
            differences: string[];
            /** @description `process`, or the kind of a definition. */
            kind: string;
            name: string;
            /** @description The live edits that this undoes. */
            overwrites: string[];
            /**
             * Format: int32
             * @description Of a process.
             */
            version?: number | null;
        };
        /** @description All of these commands take effect, in order, or none. */
        Atomic: {
            commands: components["schemas"]["AtomicCommand"][];
        };
        AtomicCommand: {
            enqueue: {
                jobs: components["schemas"]["NewJob"][];
                queue: string;
            };
        } | {
            result: components["schemas"]["JobResult"];
        } | {
            start: components["schemas"]["NewInstance"];
        } | {
            message: components["schemas"]["NewMessage"];
        };
        AtomicResults: {
            /** @description For each command, the ids of the jobs, instance or message that it made. */
            ids: components["schemas"]["Id"][][];
        };
        AttemptError: {
            at: components["schemas"]["Time"];
            /** Format: int32 */
            attempt: number;
            code: string;
            message: string;
            target?: string | null;
            worker?: string | null;
        };
        /** @description Something that an operator did, or that happened to what an operator set up. */
        AuditEntry: {
            /** @description Such as `retried`, `cancelled`, `updated` or `paused`. */
            action: string;
            at: components["schemas"]["Time"];
            /** @description The name of the token; `weirgate` for what time brought about. */
            by: string;
            definition?: components["schemas"]["Json"] | null;
            /** @description What changed, such as `capacity: 5 -> 2`; the reason given; the names of variables that were set. */
            details: string[];
            fault?: components["schemas"]["Id"] | null;
            /** @description The file that was applied. A change of a definition without one is a live edit. */
            file?: string | null;
            /** @description Numbers the entries of one namespace. */
            id: components["schemas"]["Id"];
            instance?: components["schemas"]["Id"] | null;
            job?: components["schemas"]["Id"] | null;
            /** @description What was acted on, such as `job`, `instance`, `fault`, `queue`, `recovery` or `token`. */
            kind: string;
            /** @description Its name or id. */
            name: string;
        };
        /** @enum {string} */
        Backlog: "replay" | "skip";
        /** Format: binary */
        BackupFile: string;
        Blackout: {
            active: boolean;
            from?: components["schemas"]["Time"] | null;
            name: string;
            settings: components["schemas"]["BlackoutDefinition"];
            to?: components["schemas"]["Time"] | null;
        };
        /** @description Times in which work waits. With no queue, process, schedule or subscription named, it covers the whole namespace. */
        BlackoutDefinition: {
            /** @description RFC 3339, or a date and time of `zone` such as `2030-12-24 18:00`. */
            from?: string | null;
            /** @description In a definition file only: an iCalendar file, which `apply` turns into `periods`. */
            holidays?: string | null;
            /** @description Further one-off periods, such as holidays. */
            periods?: components["schemas"]["Period"][];
            processes?: string[] | null;
            queues?: string[] | null;
            schedules?: string[] | null;
            subscriptions?: string[] | null;
            to?: string | null;
            weekly?: components["schemas"]["Period"] | null;
            /** @description Such as `Europe/Berlin`. The default is UTC. */
            zone?: string | null;
        };
        BlackoutPreview: {
            /** @description The next 10, or as many as are left. The first may be on now. */
            periods: components["schemas"]["Interval"][];
        };
        BlockedKey: {
            /**
             * Format: int64
             * @description The jobs that wait behind it.
             */
            behind: number;
            fault: components["schemas"]["Id"];
            job: components["schemas"]["Id"];
            /** @description Empty in a strictly ordered queue. */
            key: string;
        };
        /** @description A business error for an error boundary event to catch. Uncaught, it makes the job faulted. */
        BpmnError: {
            code: string;
            message?: string;
            variables?: components["schemas"]["Variables"];
        };
        Breaker: {
            /**
             * Format: int32
             * @description It opens when so many different jobs fail with no success between them.
             */
            failures: number;
            /** @description The wait before each probe. */
            probe: components["schemas"]["Duration"];
            /** @description How long a failure counts. */
            within: components["schemas"]["Duration"];
        };
        /** @description What is planned in a span of time, from now on. It names only those that have something in it. */
        Calendar: {
            blackouts: components["schemas"]["PlannedPeriods"][];
            schedules: components["schemas"]["PlannedRuns"][];
        };
        Cause: {
            /** @description What is held up, such as `job 12` or `queue mail`. */
            about: string;
            /** @description Stable, such as `paused`, `capacity` or `no_worker`. */
            code: string;
            detail: string;
            /** @description The command that ends it. Words in capitals are yours to fill in. */
            remedy: string;
            until?: components["schemas"]["Time"] | null;
        };
        /** @enum {string} */
        Change: "created" | "updated" | "unchanged";
        Channel: {
            counts: components["schemas"]["JobCounts"];
            name: string;
            /** @description What in this server's settings keeps it from delivering. */
            problem?: string | null;
            /** @description Its notifications are the jobs of this queue. */
            queue: string;
            settings: components["schemas"]["ChannelDefinition"];
        };
        /** @description Where notifications go: either a webhook, or mail addresses. */
        ChannelDefinition: {
            /** @description Their domains must be in the server's setting `mail.allowed_domains`. */
            email?: string[] | null;
            /** @description `http` or `https`, without a user or password. */
            webhook?: string | null;
        };
        /** @description What became of a test notification. */
        ChannelTest: {
            /** @description The code with which a job would have failed. */
            code?: string | null;
            delivered: boolean;
            detail: string;
        };
        CheckedNamespace: {
            name: string;
            /** @description The other node that runs it. */
            runs_on?: string | null;
        };
        Checkup: {
            /** @description Worst first. A healthy system has none. */
            findings: components["schemas"]["Finding"][];
            namespaces: components["schemas"]["CheckedNamespace"][];
            /** @description Whether any finding is worse than a notice. */
            needs_person: boolean;
        };
        /** @description A CloudEvent 1.0 in its JSON format: its attributes, and `data` or `data_base64`. */
        CloudEvent: {
            [key: string]: components["schemas"]["Json"];
        };
        /** @description A batch of CloudEvents. All are appended, in this order, or none. */
        CloudEvents: components["schemas"]["CloudEvent"][];
        /** @enum {string} */
        DefinitionKind: "queue" | "blackout" | "schedule" | "channel" | "policy" | "process" | "search" | "alert" | "link" | "subscription";
        /**
         * @description A length of time: `250ms`, `30s`, `5m`, `2h`, `7d`, `1h 30m`, or ISO 8601 (`PT30S`).
         * @example 30s
         */
        Duration: string;
        ElementCounts: {
            /**
             * Format: int64
             * @description The steps on it, faulted ones included.
             */
            active: number;
            element: string;
            /**
             * Format: int64
             * @description The open faults on it.
             */
            faulted: number;
        };
        Enable: {
            backlog?: components["schemas"]["Backlog"] | null;
            reason?: string | null;
            /**
             * Format: int64
             * @description With `skip`: the last position to skip. The default is the newest.
             */
            to?: number | null;
        };
        /** @description Who ended work, and why. */
        EndedBy: {
            /** @description The name of the token, or of the rule. */
            by: string;
            reason?: string | null;
        };
        /** @description All of these jobs are enqueued, or none. */
        Enqueue: {
            jobs: components["schemas"]["NewJob"][];
        };
        /** @description One stretch of time in which an alert fires about one thing. */
        Episode: {
            /** @description Such as `faults`, `queue mail` or `no_worker of queue mail`. */
            about: string;
            alert: string;
            began: components["schemas"]["Time"];
            clear_since?: components["schemas"]["Time"] | null;
            ended?: components["schemas"]["Time"] | null;
            id: components["schemas"]["Id"];
            link: string;
            /** @description The channels that were told. */
            notified: string[];
            /** @description What the last check that found it saw. */
            summary: string;
        };
        /** @description A namespace went from one node to another. */
        Failover: {
            at: components["schemas"]["Time"];
            cause: components["schemas"]["FailoverCause"];
            from: string;
            gap?: components["schemas"]["Duration"] | null;
            namespace: string;
            to: string;
        };
        /** @enum {string} */
        FailoverCause: "lost" | "stopped" | "drained" | "disabled" | "start_failed" | "preferred" | "spread";
        /** @description What one type of link made of one update. */
        FanOut: {
            at: components["schemas"]["Time"];
            /** Format: int64 */
            events: number;
            /** @description The record that was updated. */
            record: components["schemas"]["RecordName"];
        };
        Fault: {
            after_recovery?: components["schemas"]["Id"] | null;
            /** @description The job's failed attempts, oldest first. */
            attempts: components["schemas"]["AttemptError"][];
            /** @description Of the instance, or the key of a plain job. */
            business_key?: string | null;
            category: components["schemas"]["FaultCategory"];
            closed?: components["schemas"]["Time"] | null;
            closed_by?: string | null;
            code: string;
            element?: string | null;
            /** Format: int64 */
            event?: number | null;
            id: components["schemas"]["Id"];
            /** @description The content of a refused row of the inbox. Only an open fault that is asked for by its id has it. */
            inbox_row?: string | null;
            instance?: components["schemas"]["Id"] | null;
            job?: components["schemas"]["Id"] | null;
            message: string;
            /** @description The policy that applied. */
            policy?: string | null;
            /** @description Why that policy could not do what it says. */
            policy_problem?: string | null;
            process?: string | null;
            queue?: string | null;
            raised: components["schemas"]["Time"];
            /** @description The message with `#` for its ids, numbers and times. */
            signature: string;
            state: components["schemas"]["FaultState"];
            /** @description The subscription that failed, and the position of the event that it failed on. */
            subscription?: string | null;
            /** @description The host that the last attempt was calling. */
            target?: string | null;
            type: components["schemas"]["FaultType"];
            /** Format: int32 */
            version?: number | null;
            /** @description Of the last attempt. */
            worker?: string | null;
        };
        /** @enum {string} */
        FaultCategory: "needs_recovery" | "not_recoverable" | "recovered" | "retried_automatically" | "any";
        /**
         * @description What faults are grouped by.
         * @enum {string}
         */
        FaultField: "category" | "type" | "code" | "signature" | "process" | "version" | "element" | "queue" | "worker" | "target" | "policy" | "subscription";
        /** @description A fault must match every field that is given. Empty text, or version 0, matches those that have no such value. */
        FaultFilter: {
            before?: components["schemas"]["Moment"] | null;
            business_key?: string | null;
            category?: components["schemas"]["FaultCategory"] | null;
            code?: string | null;
            element?: string | null;
            instance?: components["schemas"]["Id"] | null;
            policy?: string | null;
            process?: string | null;
            queue?: string | null;
            /** @description A saved search, which the other fields narrow. */
            search?: string | null;
            signature?: string | null;
            since?: components["schemas"]["Moment"] | null;
            subscription?: string | null;
            target?: string | null;
            type?: components["schemas"]["FaultType"] | null;
            variable?: components["schemas"]["VariableValue"] | null;
            /** Format: int32 */
            version?: number | null;
            worker?: string | null;
        };
        FaultGroup: {
            /** Format: int64 */
            count: number;
            /** @description Finds the group's faults. */
            filter: components["schemas"]["FaultFilter"];
            /** @description These two may be those of faults that have left the group since. */
            first_seen: components["schemas"]["Time"];
            last_seen: components["schemas"]["Time"];
            /** @description How many of its faults were raised in each of twelve periods, oldest first. */
            trend: number[];
            /** @description Of the first field in `by`; null for faults that have none. */
            value?: string | null;
            /** @description Of each field in `by`. */
            values: (string | null)[];
        };
        FaultGroups: {
            by: components["schemas"]["FaultField"][];
            /** @description The largest first. */
            items: components["schemas"]["FaultGroup"][];
            /** @description Always null: raise `limit` or narrow the filter to see smaller groups. */
            next?: string | null;
            /**
             * Format: int64
             * @description The faults that match, in groups that are listed or not.
             */
            total: number;
            /** @description When the first period of each trend begins, and how long the periods are. */
            trend_from: components["schemas"]["Time"];
            trend_step: components["schemas"]["Duration"];
        };
        /**
         * @description What became of the work.
         * @enum {string}
         */
        FaultState: "open" | "retried" | "aborted" | "skipped" | "moved" | "rethrown" | "went_back";
        /** @enum {string} */
        FaultType: "system" | "business" | "expression" | "lapsed_lease";
        FileProblem: {
            /** Format: int32 */
            column: number;
            file: string;
            /** Format: int32 */
            line: number;
            message: string;
        };
        /** @description One part for each file. A file name that ends in `.toml` holds definitions, and one in `.ics` the holidays that they name; any other holds BPMN. */
        Files: {
            files: string[];
        };
        Finding: {
            /** @description Such as `queue mail`. */
            about: string;
            /** @description Stable, such as `no_worker` or `store_stalled`. */
            code: string;
            detail: string;
            evidence: string[];
            /** @description Null when it concerns the whole server. */
            namespace?: string | null;
            /** @description The command that ends it, or else what to do. Words in capitals are yours to fill in. */
            remedy: string;
            severity: components["schemas"]["Severity"];
            until?: components["schemas"]["Time"] | null;
        };
        FindingFilter: {
            code?: string | null;
            severity?: components["schemas"]["Severity"] | null;
        };
        FireTimer: {
            /** @description The id of a timer event. */
            element: string;
        };
        /** @description Requests since the node started. */
        Forwarded: {
            /**
             * Format: int64
             * @description From other nodes.
             */
            received: number;
            /**
             * Format: int64
             * @description To owners.
             */
            sent: number;
        };
        GoBack: {
            reason?: string | null;
            /** @description The id of an element in the instance's trace. */
            to: string;
            /** @description Variables to set first, as seen from that element. */
            variables?: components["schemas"]["Variables"];
        };
        /** @description What a caller may do, where, and until when. */
        Grant: {
            expires?: components["schemas"]["Time"] | null;
            /** @description Null for all. */
            namespaces?: string[] | null;
            /** @description Null for all queues, and for what belongs to none. */
            queues?: string[] | null;
            role: components["schemas"]["Role"];
        };
        Growth: {
            /** Format: int64 */
            from: number;
            /** Format: int64 */
            to: number;
            within: components["schemas"]["Duration"];
        };
        Heartbeats: {
            jobs: components["schemas"]["Held"][];
        };
        Held: {
            id: components["schemas"]["Id"];
            token: string;
        };
        /**
         * @description A whole number below 2^53, written as a string.
         * @example 42
         */
        Id: string;
        /** @description The ids of what was created, in the order of the request. */
        Ids: {
            /** @description Positions whose dedupe key was in use. Their id is that of the earlier job. */
            duplicates?: number[];
            ids: components["schemas"]["Id"][];
        };
        Instance: {
            business_key?: string | null;
            cancelled?: components["schemas"]["EndedBy"] | null;
            ended?: components["schemas"]["Time"] | null;
            id: components["schemas"]["Id"];
            process: string;
            started: components["schemas"]["Time"];
            state: components["schemas"]["InstanceState"];
            suspended?: components["schemas"]["EndedBy"] | null;
            /** Format: int32 */
            version: number;
        };
        InstanceCounts: {
            /** Format: int64 */
            active: number;
            /** Format: int64 */
            cancelled: number;
            /**
             * Format: int64
             * @description This and `cancelled` count all there ever were, purged ones too.
             */
            completed: number;
            /** Format: int64 */
            faulted: number;
            /** Format: int64 */
            suspended: number;
        };
        InstanceDetail: components["schemas"]["Instance"] & {
            /** @description The active steps; at most 1,000. */
            steps: components["schemas"]["Step"][];
            /** @description The variables of the instance's own scope. */
            variables: components["schemas"]["Variables"];
        };
        /** @description An instance must match every field that is given. */
        InstanceFilter: {
            before?: components["schemas"]["Moment"] | null;
            business_key?: string | null;
            /** @description With a step on this element of `process`. With the state `faulted`: with an open fault on it, even if suspended. */
            element?: string | null;
            process?: string | null;
            /** @description A saved search, which the other fields narrow. */
            search?: string | null;
            since?: components["schemas"]["Moment"] | null;
            state?: components["schemas"]["InstanceState"] | null;
            variable?: components["schemas"]["VariableValue"] | null;
            /** Format: int32 */
            version?: number | null;
        };
        /** @enum {string} */
        InstanceState: "active" | "faulted" | "suspended" | "completed" | "cancelled";
        /** @description It includes `from`, and ends just before `to`. */
        Interval: {
            from: components["schemas"]["Time"];
            to: components["schemas"]["Time"];
        };
        /** @enum {string} */
        ItemOutcome: "remaining" | "done" | "skipped" | "refused" | "failed_again";
        Job: {
            aborted?: components["schemas"]["EndedBy"] | null;
            /**
             * Format: int32
             * @description Deliveries so far.
             */
            attempt: number;
            /**
             * Format: int32
             * @description Failures that it takes from now for the job to be faulted.
             */
            attempts_left: number;
            created: components["schemas"]["Time"];
            dedupe?: string | null;
            due?: components["schemas"]["Time"] | null;
            ended?: components["schemas"]["Time"] | null;
            /** @description The latest failed attempts, oldest first. */
            errors: components["schemas"]["AttemptError"][];
            fault?: components["schemas"]["Id"] | null;
            id: components["schemas"]["Id"];
            key?: string | null;
            output?: components["schemas"]["Json"] | null;
            payload?: components["schemas"]["Json"] | null;
            /** Format: int32 */
            priority: number;
            queue: string;
            state: components["schemas"]["JobState"];
            task?: components["schemas"]["Task"] | null;
            traceparent?: string | null;
            /** @description Who holds it, or who completed it. */
            worker?: string | null;
        };
        JobCounts: {
            /** Format: int64 */
            aborted: number;
            /**
             * Format: int64
             * @description Waiting jobs with an earlier job of their key ahead of them.
             */
            blocked: number;
            /**
             * Format: int64
             * @description This and `aborted` count all there ever were, purged ones too.
             */
            completed: number;
            /**
             * Format: int64
             * @description Waiting jobs that the engine made while the queue was at its `max_depth`.
             */
            deferred: number;
            /**
             * Format: int64
             * @description Waiting jobs that are not due yet.
             */
            delayed: number;
            /** Format: int64 */
            faulted: number;
            /**
             * Format: int64
             * @description Waiting jobs that were passed over because their process is paused or blacked out.
             */
            held: number;
            /** Format: int64 */
            leased: number;
            /**
             * Format: int64
             * @description Jobs that a policy has moved to another queue.
             */
            moved: number;
            /**
             * Format: int64
             * @description Includes the delayed, blocked, held and deferred jobs.
             */
            waiting: number;
        };
        /** @description A failed attempt. */
        JobError: {
            backoff?: components["schemas"]["Duration"] | null;
            code?: string | null;
            /** @description Cut at 16 KiB. */
            message?: string;
            /** @description False makes the job faulted at once. The default is true. */
            retry?: boolean | null;
            /** @description The host that the worker was calling, by which faults can be grouped. */
            target?: string | null;
        };
        /** @description A job must match every field that is given. */
        JobFilter: {
            before?: components["schemas"]["Moment"] | null;
            /** @description Of a task's instance, or the key of a plain job. */
            business_key?: string | null;
            instance?: components["schemas"]["Id"] | null;
            /** @description The tasks of this process. */
            process?: string | null;
            queue?: string | null;
            /** @description A saved search, which the other fields narrow. */
            search?: string | null;
            since?: components["schemas"]["Moment"] | null;
            state?: components["schemas"]["JobState"] | null;
            variable?: components["schemas"]["VariableValue"] | null;
        };
        /** @description At most one of `output`, `error`, `bpmn_error` and `release`. With none, the job is completed. */
        JobResult: {
            bpmn_error?: components["schemas"]["BpmnError"] | null;
            error?: components["schemas"]["JobError"] | null;
            id: components["schemas"]["Id"];
            output?: components["schemas"]["Json"] | null;
            /** @description Put the job back untouched, with no attempt spent. */
            release?: boolean;
            token: string;
        };
        /** @enum {string} */
        JobState: "waiting" | "leased" | "faulted" | "completed" | "aborted";
        /** @description Any JSON value. It comes back exactly as it went in. */
        Json: unknown;
        Lag: {
            /**
             * Format: double
             * @description New matches a second. It is estimated while a rate holds the subscription back.
             */
            arrival_rate?: number | null;
            catch_up?: components["schemas"]["Duration"] | null;
            /**
             * Format: int64
             * @description The events after that, whether they match or not.
             */
            events: number;
            /** @description The age of the first of them. */
            time: components["schemas"]["Duration"];
            trend: components["schemas"]["LagTrend"];
            /**
             * Format: int64
             * @description The position of the last event that it has dealt with.
             */
            watermark: number;
        };
        /** @enum {string} */
        LagTrend: "caught_up" | "reading" | "shrinking" | "growing" | "stopped";
        LeaseRequest: {
            lease?: components["schemas"]["Duration"] | null;
            /**
             * Format: int32
             * @description The most jobs to take. One answer holds at most 1,000.
             */
            max: number;
            wait?: components["schemas"]["Duration"] | null;
            worker?: string | null;
        };
        Leased: {
            jobs: components["schemas"]["LeasedJob"][];
            lease?: components["schemas"]["Duration"] | null;
        };
        LeasedJob: {
            /**
             * Format: int32
             * @description Counts deliveries, from 1.
             */
            attempt: number;
            id: components["schemas"]["Id"];
            key?: string | null;
            /** @description For a task of a process: an object with the variables that the task sees. */
            payload: components["schemas"]["Json"];
            task?: components["schemas"]["Task"] | null;
            /** @description New for each attempt. Results and heartbeats must carry it. */
            token: string;
            /** @description The span that the job, or its instance, came from. */
            traceparent?: string | null;
        };
        /** @description A type of link needs no definition unless it is to propagate. */
        LinkDefinition: {
            /** @description An update of a link's target counts as an update of its source. The default is false. */
            propagate?: boolean | null;
        };
        /** @enum {string} */
        LinkDirection: "out" | "in";
        LinkType: {
            behind?: components["schemas"]["Duration"] | null;
            /** Format: int64 */
            events: number;
            largest?: components["schemas"]["FanOut"] | null;
            last_large?: components["schemas"]["FanOut"] | null;
            name: string;
            /**
             * Format: int64
             * @description Targets whose update has not reached all their sources yet.
             */
            pending: number;
            propagate: boolean;
            /**
             * Format: int64
             * @description The updates that it has passed on, and the events of sources that this made.
             */
            updates: number;
        };
        /** @description All of these messages are published, or none. */
        Messages: {
            messages: components["schemas"]["NewMessage"][];
        };
        /**
         * @description What becomes of slots that passed during downtime, a pause or a blackout.
         * @enum {string}
         */
        Missed: "skip" | "once" | "all";
        /** @description A time in RFC 3339, or a length such as `1h` for that long ago. */
        Moment: string;
        Namespace: {
            created: components["schemas"]["Time"];
            name: string;
            /** @description The node that runs it now. */
            owner?: string | null;
            /** @description The node that runs it whenever that one can. */
            preferred_node?: string | null;
            /** @description Why it takes no commands through this node now; null when it does. */
            unavailable?: string | null;
        };
        NewInstance: {
            /** @description Your name for this instance, such as an order number. It need not be unique. */
            business_key?: string | null;
            process: string;
            /** @description Of W3C Trace Context; all jobs of the instance carry it. The default is the request's header of that name. */
            traceparent?: string | null;
            variables?: components["schemas"]["Variables"];
            /**
             * Format: int32
             * @description The default is the newest.
             */
            version?: number | null;
        };
        NewJob: {
            /** @description While an unfinished job of this queue has the same dedupe key, no second one is made. */
            dedupe?: string | null;
            delay?: components["schemas"]["Duration"] | null;
            /** @description What the job is about, such as an account. It is handed to the worker. */
            key?: string | null;
            payload: components["schemas"]["Json"];
            /**
             * Format: int32
             * @description Higher goes first. The default is 0.
             */
            priority?: number | null;
            /** @description Of W3C Trace Context; it is handed to the worker. The default is the request's header of that name. */
            traceparent?: string | null;
        };
        NewMessage: {
            /** @description While a message with this name, key and id is kept, no second one is published. */
            id?: string | null;
            /** @description The correlation key. Empty for a message that only starts instances. */
            key?: string;
            name: string;
            ttl?: components["schemas"]["Duration"] | null;
            variables?: components["schemas"]["Variables"];
        };
        /** @description With neither `until` nor `for`, the pause lasts until it is resumed. */
        NewPause: {
            for?: components["schemas"]["Duration"] | null;
            reason?: string | null;
            until?: components["schemas"]["Time"] | null;
        };
        NewRecovery: {
            action?: components["schemas"]["RecoveryAction"];
            /** @description Must be true if the filter is empty. */
            all?: boolean;
            at?: components["schemas"]["Time"] | null;
            /**
             * Format: int32
             * @description So many at once, with the pauses that keep to `rate`.
             */
            batch?: number | null;
            /** @description It selects the open faults that match now; later ones are not added. */
            filter?: components["schemas"]["FaultFilter"];
            /**
             * Format: int32
             * @description Only so many of the faults, the oldest ones.
             */
            max?: number | null;
            /** @description The default is `recovery-` and the id. */
            name?: string | null;
            output?: components["schemas"]["Json"] | null;
            /**
             * @description Spread evenly, unless `batch` is given. The default is as fast as it goes.
             * @example 100/1m
             */
            rate?: string | null;
            reason?: string | null;
            /** @description It pauses itself when at least 20, and most, of what it retried have failed again. The default is true. */
            self_pause?: boolean | null;
            until?: components["schemas"]["Time"] | null;
        };
        NewToken: {
            expires?: components["schemas"]["Time"] | null;
            name: string;
            /** @description The default is all, later ones too. */
            namespaces?: string[] | null;
            /** @description Limits it to these queues and their jobs. */
            queues?: string[] | null;
            role?: components["schemas"]["Role"] | null;
        };
        /** @description A stored subscription, criteria, or a stored subscription with some of its fields replaced. */
        NewTrial: {
            action?: components["schemas"]["Reaction"] | null;
            events?: string | null;
            /**
             * Format: int32
             * @description It gives so many matches in full, and as many failures; at most 100. With none, it tries no template.
             */
            examples?: number;
            /** @description It tries the events after this: `beginning` (the default), a time or a position. */
            from?: string | null;
            on?: components["schemas"]["RecordChange"][] | null;
            records?: string | null;
            subscription?: string | null;
            /** @description And up to this: `now` (the default), a time or a position. */
            to?: string | null;
            when?: string | null;
        };
        NewWatch: {
            /** @description The records' class. The default is the table's name, without its schema. */
            class?: string | null;
            /** @description The columns that become fields. The default is all, those added later too. */
            columns?: string[];
            /** @description Also makes records of the rows that are there. The table's writers wait meanwhile. */
            existing?: boolean;
        };
        /** @description A lease request that never waits. */
        NextLease: {
            lease?: components["schemas"]["Duration"] | null;
            /** Format: int32 */
            max: number;
            queue: string;
            worker?: string | null;
        };
        Node: {
            /** @description This answer comes from it. */
            answering: boolean;
            forwarded: components["schemas"]["Forwarded"];
            /** @description The last one, by the database's clock. */
            heartbeat: components["schemas"]["Time"];
            /** @description How long ago that was. */
            heartbeat_age: components["schemas"]["Duration"];
            last_start_error?: components["schemas"]["StartError"] | null;
            name: string;
            /** @description Every namespace, by name. */
            namespaces: components["schemas"]["NodeNamespace"][];
            state: components["schemas"]["NodeState"];
            /** @description When its heartbeats began, or went on after a gap. */
            up_since: components["schemas"]["Time"];
            /** @description Where other nodes and clients reach it. */
            url: string;
            version: string;
        };
        NodeChange: {
            /** @description The default is every namespace, later ones included. */
            namespace?: string | null;
            /** @description For the audit trail. */
            reason?: string | null;
        };
        NodeNamespace: {
            name: string;
            role: components["schemas"]["NodeRole"];
        };
        /**
         * @description What a node is to a namespace.
         * @enum {string}
         */
        NodeRole: "active" | "standby" | "drained" | "stopping" | "stepped_back" | "disabled" | "down";
        /** @enum {string} */
        NodeState: "up" | "drained" | "disabled" | "stopping" | "down";
        /**
         * @description What a faulted job does to the jobs that are ordered behind it.
         * @enum {string}
         */
        OnFault: "block" | "set_aside";
        OpenBreaker: {
            /** @description Of the failure that opened it, or of the latest probe. */
            code: string;
            /** Format: int32 */
            failed_probes: number;
            next_probe?: components["schemas"]["Time"] | null;
            probe?: components["schemas"]["Id"] | null;
            since: components["schemas"]["Time"];
        };
        /** @enum {string} */
        Order: "none" | "key" | "strict";
        /**
         * @description What becomes of a slot while the job, instance or recovery of the last run has not ended.
         * @enum {string}
         */
        Overlap: "allow" | "skip" | "wait";
        /** @description One page of a list. */
        Page_Alert: {
            items: {
                /** @description The episodes that have not ended, oldest first. */
                firing: components["schemas"]["Episode"][];
                name: string;
                next_check?: components["schemas"]["Time"] | null;
                /** @description The last 20 that have ended, newest first. */
                past: components["schemas"]["Episode"][];
                /** @description What `why` says of the alert. */
                reasons: components["schemas"]["Cause"][];
                settings: components["schemas"]["AlertDefinition"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_AuditEntry: {
            items: {
                /** @description Such as `retried`, `cancelled`, `updated` or `paused`. */
                action: string;
                at: components["schemas"]["Time"];
                /** @description The name of the token; `weirgate` for what time brought about. */
                by: string;
                definition?: components["schemas"]["Json"] | null;
                /** @description What changed, such as `capacity: 5 -> 2`; the reason given; the names of variables that were set. */
                details: string[];
                fault?: components["schemas"]["Id"] | null;
                /** @description The file that was applied. A change of a definition without one is a live edit. */
                file?: string | null;
                /** @description Numbers the entries of one namespace. */
                id: components["schemas"]["Id"];
                instance?: components["schemas"]["Id"] | null;
                job?: components["schemas"]["Id"] | null;
                /** @description What was acted on, such as `job`, `instance`, `fault`, `queue`, `recovery` or `token`. */
                kind: string;
                /** @description Its name or id. */
                name: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Blackout: {
            items: {
                active: boolean;
                from?: components["schemas"]["Time"] | null;
                name: string;
                settings: components["schemas"]["BlackoutDefinition"];
                to?: components["schemas"]["Time"] | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Channel: {
            items: {
                counts: components["schemas"]["JobCounts"];
                name: string;
                /** @description What in this server's settings keeps it from delivering. */
                problem?: string | null;
                /** @description Its notifications are the jobs of this queue. */
                queue: string;
                settings: components["schemas"]["ChannelDefinition"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_CloudEvent: {
            items: {
                [key: string]: components["schemas"]["Json"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_ElementCounts: {
            items: {
                /**
                 * Format: int64
                 * @description The steps on it, faulted ones included.
                 */
                active: number;
                element: string;
                /**
                 * Format: int64
                 * @description The open faults on it.
                 */
                faulted: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Episode: {
            items: {
                /** @description Such as `faults`, `queue mail` or `no_worker of queue mail`. */
                about: string;
                alert: string;
                began: components["schemas"]["Time"];
                clear_since?: components["schemas"]["Time"] | null;
                ended?: components["schemas"]["Time"] | null;
                id: components["schemas"]["Id"];
                link: string;
                /** @description The channels that were told. */
                notified: string[];
                /** @description What the last check that found it saw. */
                summary: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Failover: {
            items: {
                at: components["schemas"]["Time"];
                cause: components["schemas"]["FailoverCause"];
                from: string;
                gap?: components["schemas"]["Duration"] | null;
                namespace: string;
                to: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Fault: {
            items: {
                after_recovery?: components["schemas"]["Id"] | null;
                /** @description The job's failed attempts, oldest first. */
                attempts: components["schemas"]["AttemptError"][];
                /** @description Of the instance, or the key of a plain job. */
                business_key?: string | null;
                category: components["schemas"]["FaultCategory"];
                closed?: components["schemas"]["Time"] | null;
                closed_by?: string | null;
                code: string;
                element?: string | null;
                /** Format: int64 */
                event?: number | null;
                id: components["schemas"]["Id"];
                /** @description The content of a refused row of the inbox. Only an open fault that is asked for by its id has it. */
                inbox_row?: string | null;
                instance?: components["schemas"]["Id"] | null;
                job?: components["schemas"]["Id"] | null;
                message: string;
                /** @description The policy that applied. */
                policy?: string | null;
                /** @description Why that policy could not do what it says. */
                policy_problem?: string | null;
                process?: string | null;
                queue?: string | null;
                raised: components["schemas"]["Time"];
                /** @description The message with `#` for its ids, numbers and times. */
                signature: string;
                state: components["schemas"]["FaultState"];
                /** @description The subscription that failed, and the position of the event that it failed on. */
                subscription?: string | null;
                /** @description The host that the last attempt was calling. */
                target?: string | null;
                type: components["schemas"]["FaultType"];
                /** Format: int32 */
                version?: number | null;
                /** @description Of the last attempt. */
                worker?: string | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Instance: {
            items: {
                business_key?: string | null;
                cancelled?: components["schemas"]["EndedBy"] | null;
                ended?: components["schemas"]["Time"] | null;
                id: components["schemas"]["Id"];
                process: string;
                started: components["schemas"]["Time"];
                state: components["schemas"]["InstanceState"];
                suspended?: components["schemas"]["EndedBy"] | null;
                /** Format: int32 */
                version: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Job: {
            items: {
                aborted?: components["schemas"]["EndedBy"] | null;
                /**
                 * Format: int32
                 * @description Deliveries so far.
                 */
                attempt: number;
                /**
                 * Format: int32
                 * @description Failures that it takes from now for the job to be faulted.
                 */
                attempts_left: number;
                created: components["schemas"]["Time"];
                dedupe?: string | null;
                due?: components["schemas"]["Time"] | null;
                ended?: components["schemas"]["Time"] | null;
                /** @description The latest failed attempts, oldest first. */
                errors: components["schemas"]["AttemptError"][];
                fault?: components["schemas"]["Id"] | null;
                id: components["schemas"]["Id"];
                key?: string | null;
                output?: components["schemas"]["Json"] | null;
                payload?: components["schemas"]["Json"] | null;
                /** Format: int32 */
                priority: number;
                queue: string;
                state: components["schemas"]["JobState"];
                task?: components["schemas"]["Task"] | null;
                traceparent?: string | null;
                /** @description Who holds it, or who completed it. */
                worker?: string | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_LinkType: {
            items: {
                behind?: components["schemas"]["Duration"] | null;
                /** Format: int64 */
                events: number;
                largest?: components["schemas"]["FanOut"] | null;
                last_large?: components["schemas"]["FanOut"] | null;
                name: string;
                /**
                 * Format: int64
                 * @description Targets whose update has not reached all their sources yet.
                 */
                pending: number;
                propagate: boolean;
                /**
                 * Format: int64
                 * @description The updates that it has passed on, and the events of sources that this made.
                 */
                updates: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Namespace: {
            items: {
                created: components["schemas"]["Time"];
                name: string;
                /** @description The node that runs it now. */
                owner?: string | null;
                /** @description The node that runs it whenever that one can. */
                preferred_node?: string | null;
                /** @description Why it takes no commands through this node now; null when it does. */
                unavailable?: string | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Node: {
            items: {
                /** @description This answer comes from it. */
                answering: boolean;
                forwarded: components["schemas"]["Forwarded"];
                /** @description The last one, by the database's clock. */
                heartbeat: components["schemas"]["Time"];
                /** @description How long ago that was. */
                heartbeat_age: components["schemas"]["Duration"];
                last_start_error?: components["schemas"]["StartError"] | null;
                name: string;
                /** @description Every namespace, by name. */
                namespaces: components["schemas"]["NodeNamespace"][];
                state: components["schemas"]["NodeState"];
                /** @description When its heartbeats began, or went on after a gap. */
                up_since: components["schemas"]["Time"];
                /** @description Where other nodes and clients reach it. */
                url: string;
                version: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Pause: {
            items: {
                /** @description The name of the token. */
                by: string;
                /** @description Of the queue, process, schedule or subscription. */
                name?: string | null;
                reason?: string | null;
                scope: components["schemas"]["Scope"];
                since: components["schemas"]["Time"];
                until?: components["schemas"]["Time"] | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Policy: {
            items: {
                name: string;
                settings: components["schemas"]["PolicyDefinition"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Process: {
            items: {
                /** @description Over all versions. */
                counts: components["schemas"]["InstanceCounts"];
                /** @description The id in the model. */
                id: string;
                /** @description The name in the newest version. */
                name?: string | null;
                /** @description Every setting, with defaults filled in. */
                settings: components["schemas"]["ProcessDefinition"];
                /**
                 * Format: int32
                 * @description The newest version.
                 */
                version: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_ProcessVersion: {
            items: {
                deployed: components["schemas"]["Time"];
                file: string;
                /** @description Its `processDefinitionKey` under `/v2`. */
                key: components["schemas"]["Id"];
                /** Format: int32 */
                version: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Queue: {
            items: {
                counts: components["schemas"]["JobCounts"];
                name: string;
                /** @description Every setting, with defaults filled in. */
                settings: components["schemas"]["QueueDefinition"];
                status: components["schemas"]["QueueStatus"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Record: {
            items: {
                class: string;
                fields: components["schemas"]["Json"];
                id: string;
                updated: components["schemas"]["Time"];
                /**
                 * Format: int64
                 * @description It rises with each change of the fields.
                 */
                version: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_RecordEvent: {
            items: {
                after?: components["schemas"]["Json"] | null;
                at: components["schemas"]["Time"];
                before?: components["schemas"]["Json"] | null;
                change: components["schemas"]["RecordChange"];
                link?: components["schemas"]["RecordLink"] | null;
                /**
                 * Format: int64
                 * @description Its place in the log.
                 */
                position: number;
                source: string;
                /** Format: int64 */
                version: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_RecordLink: {
            items: {
                class: string;
                direction: components["schemas"]["LinkDirection"];
                id: string;
                type: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Recovery: {
            items: {
                action: components["schemas"]["RecoveryAction"];
                at: components["schemas"]["Time"];
                /** Format: int32 */
                batch?: number | null;
                /** Format: int64 */
                batches: number;
                by: string;
                created: components["schemas"]["Time"];
                /**
                 * Format: int64
                 * @description Those that it acted on.
                 */
                done: number;
                ended?: components["schemas"]["Time"] | null;
                /**
                 * Format: int64
                 * @description Those among `done` that have a new fault. It can still rise after the end.
                 */
                failed_again: number;
                filter: components["schemas"]["FaultFilter"];
                finishes?: components["schemas"]["Time"] | null;
                id: components["schemas"]["Id"];
                name: string;
                /** @description Why it is paused or held up, or ended early. */
                note?: string | null;
                /** @description It is paused, because most of what it retried failed again. */
                paused_itself: boolean;
                rate?: string | null;
                reason?: string | null;
                /** Format: int64 */
                remaining: number;
                self_pause: boolean;
                /**
                 * Format: int64
                 * @description Those that had been resolved meanwhile, or that refused the action.
                 */
                skipped: number;
                state: components["schemas"]["RecoveryState"];
                /** Format: int64 */
                total: number;
                until?: components["schemas"]["Time"] | null;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_RecoveryBatch: {
            items: {
                at: components["schemas"]["Time"];
                /** Format: int64 */
                done: number;
                /** Format: int64 */
                failed_again: number;
                /**
                 * Format: int64
                 * @description From 1.
                 */
                number: number;
                /**
                 * Format: int64
                 * @description The position of its first item.
                 */
                position: number;
                /** Format: int64 */
                skipped: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_RecoveryItem: {
            items: {
                fault: components["schemas"]["Id"];
                outcome: components["schemas"]["ItemOutcome"];
                /**
                 * Format: int64
                 * @description From 0. It also serves as a cursor.
                 */
                position: number;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_SavedSearch: {
            items: {
                name: string;
                settings: components["schemas"]["SearchDefinition"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Schedule: {
            items: {
                counts: components["schemas"]["RunCounts"];
                /** @description Newest first; the last five of each outcome. */
                last: components["schemas"]["ScheduleRun"][];
                name: string;
                /** @description The next five slots. One in the past is still to be dealt with. */
                next: components["schemas"]["Time"][];
                /** @description What `why` says of the schedule. */
                reasons: components["schemas"]["Cause"][];
                settings: components["schemas"]["ScheduleDefinition"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Setting: {
            items: {
                key: string;
                /** @description `default`, a file with its line, a variable or a flag. */
                source: string;
                /** @description Never a secret. Null when it is not set. */
                value: unknown;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_StatedDefinition: {
            items: {
                definition: components["schemas"]["Json"];
                kind: components["schemas"]["DefinitionKind"];
                name: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Subscription: {
            items: {
                /**
                 * Format: int64
                 * @description The steps that its criteria take for an event, on average since the server last read the rule.
                 */
                cost?: number | null;
                enabled: boolean;
                /**
                 * Format: int64
                 * @description The events that gave it a fault, open or not.
                 */
                faults: number;
                lag: components["schemas"]["Lag"];
                last_run?: components["schemas"]["SubscriptionRun"] | null;
                /**
                 * Format: int64
                 * @description The events that it has acted on.
                 */
                matches: number;
                name: string;
                /** @description What `why` says of it. */
                reasons: components["schemas"]["Cause"][];
                settings: components["schemas"]["SubscriptionDefinition"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Token: {
            items: (components["schemas"]["Grant"] & {
                created: components["schemas"]["Time"];
                name: string;
                /** @description Only in the answer that creates the token. */
                secret?: string | null;
            })[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_TraceEntry: {
            items: {
                at: components["schemas"]["Time"];
                /** @description With `trace = "variables"`: what changed since the entry before. */
                changes?: components["schemas"]["VariableChange"][];
                element: string;
                event: components["schemas"]["TraceEvent"];
                related?: components["schemas"]["Id"] | null;
                step: components["schemas"]["Id"];
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Upcoming: {
            items: {
                at: components["schemas"]["Time"];
                /** @description The timer's event. */
                element?: string | null;
                id?: components["schemas"]["Id"] | null;
                kind: components["schemas"]["UpcomingKind"];
                /** @description Of the queue, process, schedule or blackout. */
                name: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        /** @description One page of a list. */
        Page_Watch: {
            items: {
                class: string;
                /** @description Empty for all. */
                columns: string[];
                /** @description False while its trigger is disabled in the database. */
                enabled: boolean;
                /** @description The columns of the primary key, which give the id. */
                key: string[];
                /** @description With its schema, as SQL writes it. */
                table: string;
            }[];
            /** @description Pass it as `cursor` to get the next page; null on the last one. */
            next?: string | null;
        };
        Pause: {
            /** @description The name of the token. */
            by: string;
            /** @description Of the queue, process, schedule or subscription. */
            name?: string | null;
            reason?: string | null;
            scope: components["schemas"]["Scope"];
            since: components["schemas"]["Time"];
            until?: components["schemas"]["Time"] | null;
        };
        /** @description Each is at most a fifth above the true value. */
        Percentiles: {
            mean: components["schemas"]["Duration"];
            p50: components["schemas"]["Duration"];
            p95: components["schemas"]["Duration"];
            p99: components["schemas"]["Duration"];
        };
        /** @description It includes `from`, and ends just before `to`. */
        Period: {
            from: string;
            to: string;
        };
        PlannedAction: {
            /** @description The payload, variables, patch or notification. */
            data: components["schemas"]["Json"];
            key?: string | null;
            /** @description The queue, process, message, type of event or channel; for a patch, the type of link or nothing. */
            target: string;
            /** @description Such as `enqueue`. */
            verb: string;
        };
        PlannedPeriods: {
            name: string;
            /** @description The first 50. */
            periods: components["schemas"]["Interval"][];
        };
        PlannedRuns: {
            name: string;
            /** @description The first 50. */
            times: components["schemas"]["Time"][];
        };
        Policy: {
            name: string;
            settings: components["schemas"]["PolicyDefinition"];
        };
        /** @description What becomes of the work when no attempt is left. */
        PolicyAction: "hold" | "abort" | "skip" | "rethrow" | {
            /** @description The job starts afresh in this queue. */
            move: string;
        };
        /** @description With none of `queues`, `process` and `element`, it is a default for all work. */
        PolicyDefinition: {
            /**
             * Format: int32
             * @description In place of the queue's attempts and the model's retries.
             */
            attempts?: number | null;
            backoff?: components["schemas"]["Duration"] | null;
            element?: string | null;
            process?: string | null;
            queues?: string[] | null;
            then?: components["schemas"]["PolicyAction"] | null;
            /** @description A FEEL condition, such as `error.code = "TIMEOUT"`. The default is every failure. */
            when?: string | null;
        };
        PreferredNode: {
            node: string;
        };
        /** @description An error, as `application/problem+json`. */
        Problem: {
            /** @description Stable, such as `LEASE_LOST`. */
            code: string;
            /** @description The cause, and what to do about it. */
            detail: string;
            /** @description For files: every problem with its place. */
            problems?: components["schemas"]["FileProblem"][];
            /** @description Nothing was changed, and the same request may succeed later. */
            retryable: boolean;
            /** Format: int32 */
            status: number;
            title: string;
        };
        Process: {
            /** @description Over all versions. */
            counts: components["schemas"]["InstanceCounts"];
            /** @description The id in the model. */
            id: string;
            /** @description The name in the newest version. */
            name?: string | null;
            /** @description Every setting, with defaults filled in. */
            settings: components["schemas"]["ProcessDefinition"];
            /**
             * Format: int32
             * @description The newest version.
             */
            version: number;
        };
        /** @description The settings of a process, for all its versions. One that is left out has its default. */
        ProcessDefinition: {
            /** @description The variables whose values can be searched, such as `customerId` or `order.region`, in instances that begin from now on. */
            index?: string[] | null;
            retention?: components["schemas"]["Duration"] | null;
            trace?: components["schemas"]["TraceDetail"] | null;
        };
        ProcessVersion: {
            deployed: components["schemas"]["Time"];
            file: string;
            /** @description Its `processDefinitionKey` under `/v2`. */
            key: components["schemas"]["Id"];
            /** Format: int32 */
            version: number;
        };
        Published: {
            results: components["schemas"]["PublishedMessage"][];
        };
        PublishedMessage: {
            /** @description Its `id` was in use, so nothing was published. */
            duplicate: boolean;
            id: components["schemas"]["Id"];
            /** @description The instances that it reached or started at once. */
            instances: components["schemas"]["Id"][];
        };
        /** @description Where the server posts the jobs of a queue. */
        Push: {
            timeout?: components["schemas"]["Duration"] | null;
            /** @description `http` or `https`, without a user or password. */
            url: string;
        };
        Queue: {
            counts: components["schemas"]["JobCounts"];
            name: string;
            /** @description Every setting, with defaults filled in. */
            settings: components["schemas"]["QueueDefinition"];
            status: components["schemas"]["QueueStatus"];
        };
        /** @description A setting that is left out has its default. */
        QueueDefinition: {
            /**
             * Format: int32
             * @description After this many failed attempts a job is faulted. The default is 5.
             */
            attempts?: number | null;
            backoff?: components["schemas"]["Duration"] | null;
            breaker?: components["schemas"]["Breaker"] | null;
            /**
             * Format: int32
             * @description The most jobs that are leased at once, over all workers. The default is no limit.
             */
            capacity?: number | null;
            deadline?: components["schemas"]["Duration"] | null;
            lease?: components["schemas"]["Duration"] | null;
            /**
             * Format: int64
             * @description Producers are refused when more jobs than this would wait. The default is no limit.
             */
            max_depth?: number | null;
            on_fault?: components["schemas"]["OnFault"] | null;
            order?: components["schemas"]["Order"] | null;
            push?: components["schemas"]["Push"] | null;
            /**
             * @description The most deliveries in any such period, spread evenly. The default is no limit.
             * @example 100/1m
             */
            rate?: string | null;
            retention?: components["schemas"]["Duration"] | null;
        };
        /** @description What the node that runs the namespace has seen of a queue. Rates and times cover the last one to two minutes. */
        QueueStatus: {
            /**
             * Format: double
             * @description New jobs a second.
             */
            arrival_rate: number;
            /** @description The first few keys that a faulted job blocks. */
            blocked_keys: components["schemas"]["BlockedKey"][];
            breaker?: components["schemas"]["OpenBreaker"] | null;
            /**
             * Format: double
             * @description Jobs a second that were completed, aborted or faulted.
             */
            drain_rate: number;
            growth?: components["schemas"]["Growth"] | null;
            /** @description With a full capacity or busy workers: the jobs that have run longest. */
            longest_running: components["schemas"]["RunningJob"][];
            observed?: components["schemas"]["Duration"] | null;
            oldest_ready?: components["schemas"]["Duration"] | null;
            /**
             * Format: int32
             * @description Lease requests that wait for a job now.
             */
            polls: number;
            /** @description What `why` says of the queue. */
            reasons: components["schemas"]["Cause"][];
            run_time?: components["schemas"]["Percentiles"] | null;
            wait_time?: components["schemas"]["Percentiles"] | null;
            /** @description Those that wait for a job, or were heard from in the last 15 seconds; at most 100. */
            workers: string[];
        };
        /**
         * @description It has exactly one of `enqueue`, `start`, `message`, `publish`, `notify` and `patch`.
         *
         *     In each string of the other fields, and of `patch`, `{{ … }}` holds FEEL. A string that is nothing else gives the
         *     value with its type.
         */
        Reaction: {
            body?: string | null;
            /** @description A queue. */
            enqueue?: string | null;
            /**
             * @description The job's key, the instance's business key, the message's correlation key or the new event's subject. The
             *     default is the record's id, or the event's subject.
             */
            key?: string | null;
            /** @description For `patch`: it goes to the records that this one has links of this type to, instead. */
            linked?: string | null;
            /** @description The name of a message. */
            message?: string | null;
            /** @description A channel. */
            notify?: string | null;
            patch?: components["schemas"]["Json"] | null;
            payload?: components["schemas"]["Json"] | null;
            /** @description The type of a new event. */
            publish?: string | null;
            /** @description A process. */
            start?: string | null;
            /** @description For `notify`. */
            subject?: string | null;
            to?: components["schemas"]["Json"] | null;
            ttl?: components["schemas"]["Duration"] | null;
            variables?: components["schemas"]["Json"] | null;
        };
        /** @description Why an operator ends work. */
        Reason: {
            reason?: string | null;
        };
        Record: {
            class: string;
            fields: components["schemas"]["Json"];
            id: string;
            updated: components["schemas"]["Time"];
            /**
             * Format: int64
             * @description It rises with each change of the fields.
             */
            version: number;
        };
        /** @enum {string} */
        RecordChange: "create" | "update" | "delete" | "link" | "unlink";
        /** @description One change in a record's history. */
        RecordEvent: {
            after?: components["schemas"]["Json"] | null;
            at: components["schemas"]["Time"];
            before?: components["schemas"]["Json"] | null;
            change: components["schemas"]["RecordChange"];
            link?: components["schemas"]["RecordLink"] | null;
            /**
             * Format: int64
             * @description Its place in the log.
             */
            position: number;
            source: string;
            /** Format: int64 */
            version: number;
        };
        /** @description All of a record's fields for `PUT`, or a JSON merge patch of them for `PATCH`. */
        RecordFields: {
            fields: components["schemas"]["Json"];
            /** @description Replaces the record's links of each type that is named. */
            links?: {
                [key: string]: components["schemas"]["RecordName"][];
            };
            /** @description Where the change comes from. The default is the token's name. */
            source?: string | null;
            /**
             * Format: int64
             * @description Refused unless the record has this version; 0 for one that must not exist.
             */
            version?: number | null;
        };
        /** @description A link, with the record at its other end. */
        RecordLink: {
            class: string;
            direction: components["schemas"]["LinkDirection"];
            id: string;
            type: string;
        };
        RecordName: {
            class: string;
            id: string;
        };
        /** @description One change of a record: at most one of `fields`, `patch` and `delete`, and any links. */
        RecordWrite: {
            class: string;
            delete?: boolean;
            fields?: components["schemas"]["Json"] | null;
            id: string;
            /** @description Adds these links. */
            link?: {
                [key: string]: components["schemas"]["RecordName"][];
            };
            /** @description Replaces the record's links of each type that is named. */
            links?: {
                [key: string]: components["schemas"]["RecordName"][];
            };
            patch?: components["schemas"]["Json"] | null;
            /** @description Where the change comes from. The default is the token's name. */
            source?: string | null;
            /** @description Removes these links. */
            unlink?: {
                [key: string]: components["schemas"]["RecordName"][];
            };
            /**
             * Format: int64
             * @description Refused unless the record has this version; 0 for one that must not exist.
             */
            version?: number | null;
        };
        RecordWrites: {
            /** @description All take effect, in this order, or none. */
            writes: components["schemas"]["RecordWrite"][];
        };
        /** @description `total` is always `done + skipped + remaining`. */
        Recovery: {
            action: components["schemas"]["RecoveryAction"];
            at: components["schemas"]["Time"];
            /** Format: int32 */
            batch?: number | null;
            /** Format: int64 */
            batches: number;
            by: string;
            created: components["schemas"]["Time"];
            /**
             * Format: int64
             * @description Those that it acted on.
             */
            done: number;
            ended?: components["schemas"]["Time"] | null;
            /**
             * Format: int64
             * @description Those among `done` that have a new fault. It can still rise after the end.
             */
            failed_again: number;
            filter: components["schemas"]["FaultFilter"];
            finishes?: components["schemas"]["Time"] | null;
            id: components["schemas"]["Id"];
            name: string;
            /** @description Why it is paused or held up, or ended early. */
            note?: string | null;
            /** @description It is paused, because most of what it retried failed again. */
            paused_itself: boolean;
            rate?: string | null;
            reason?: string | null;
            /** Format: int64 */
            remaining: number;
            self_pause: boolean;
            /**
             * Format: int64
             * @description Those that had been resolved meanwhile, or that refused the action.
             */
            skipped: number;
            state: components["schemas"]["RecoveryState"];
            /** Format: int64 */
            total: number;
            until?: components["schemas"]["Time"] | null;
        };
        /** @enum {string} */
        RecoveryAction: "retry" | "abort" | "skip";
        RecoveryBatch: {
            at: components["schemas"]["Time"];
            /** Format: int64 */
            done: number;
            /** Format: int64 */
            failed_again: number;
            /**
             * Format: int64
             * @description From 1.
             */
            number: number;
            /**
             * Format: int64
             * @description The position of its first item.
             */
            position: number;
            /** Format: int64 */
            skipped: number;
        };
        RecoveryItem: {
            fault: components["schemas"]["Id"];
            outcome: components["schemas"]["ItemOutcome"];
            /**
             * Format: int64
             * @description From 0. It also serves as a cursor.
             */
            position: number;
        };
        /** @description Without a rate, it goes as fast as it can. */
        RecoveryPace: {
            /** Format: int32 */
            batch?: number | null;
            /** @example 100/1m */
            rate?: string | null;
        };
        RecoveryPreview: {
            finishes?: components["schemas"]["Time"] | null;
            /** @description The ten largest groups of what the filter matches, by code and signature. */
            groups: components["schemas"]["FaultGroup"][];
            /** Format: int64 */
            total: number;
            /** @description Pauses, blackouts and open breakers in the way, and an end time that comes too soon. */
            warnings: components["schemas"]["Cause"][];
        };
        /** @enum {string} */
        RecoveryState: "scheduled" | "running" | "paused" | "finished" | "cancelled";
        /** @description Each result is accepted or refused by itself. */
        Results: {
            next?: components["schemas"]["NextLease"] | null;
            results: components["schemas"]["JobResult"][];
        };
        Retry: {
            payload?: components["schemas"]["Json"] | null;
            /** @description For a step of a process: variables to set first, as seen from that step. */
            variables?: components["schemas"]["Variables"];
        };
        /** @enum {string} */
        Role: "viewer" | "worker" | "producer" | "operator" | "admin";
        RunCounts: {
            /** Format: int64 */
            empty: number;
            /** Format: int64 */
            failed: number;
            /** Format: int64 */
            fired: number;
            /** Format: int64 */
            missed: number;
            /** Format: int64 */
            overlapped: number;
        };
        /** @enum {string} */
        RunOutcome: "fired" | "failed" | "missed" | "overlapped" | "empty";
        RunningJob: {
            id: components["schemas"]["Id"];
            running: components["schemas"]["Duration"];
            worker?: string | null;
        };
        SavedSearch: {
            name: string;
            settings: components["schemas"]["SearchDefinition"];
        };
        Schedule: {
            counts: components["schemas"]["RunCounts"];
            /** @description Newest first; the last five of each outcome. */
            last: components["schemas"]["ScheduleRun"][];
            name: string;
            /** @description The next five slots. One in the past is still to be dealt with. */
            next: components["schemas"]["Time"][];
            /** @description What `why` says of the schedule. */
            reasons: components["schemas"]["Cause"][];
            settings: components["schemas"]["ScheduleDefinition"];
        };
        /** @description It has exactly one of `cron`, `every`, `at` and `after_start`. */
        ScheduleDefinition: {
            action: components["schemas"]["Action"];
            after_start?: components["schemas"]["Duration"] | null;
            at?: components["schemas"]["Times"] | null;
            /** @description Five fields, or six with the seconds first. */
            cron?: string | null;
            every?: components["schemas"]["Duration"] | null;
            /** @description No slot is earlier. RFC 3339, or a date and time of `zone` such as `2030-12-24 18:00`. */
            from?: string | null;
            missed?: components["schemas"]["Missed"] | null;
            overlap?: components["schemas"]["Overlap"] | null;
            /** @description Every slot is earlier. */
            to?: string | null;
            /** @description Such as `Europe/Berlin`. The default is UTC. */
            zone?: string | null;
        };
        SchedulePreview: {
            /** @description The next 10 runs, or as many as are left. */
            times: components["schemas"]["Time"][];
        };
        ScheduleRun: {
            /** @description When it was dealt with. */
            at: components["schemas"]["Time"];
            /** @description Who ran it out of turn. */
            by?: string | null;
            error?: string | null;
            id?: components["schemas"]["Id"] | null;
            last_slot: components["schemas"]["Time"];
            outcome: components["schemas"]["RunOutcome"];
            /** @description When it was due. */
            slot: components["schemas"]["Time"];
            /**
             * Format: int64
             * @description Slots that are missed, overlapped or empty in a row share an entry: so many, from `slot` to `last_slot`.
             */
            slots: number;
        };
        /**
         * @description What a pause covers.
         * @enum {string}
         */
        Scope: "everything" | "namespace" | "queue" | "process" | "schedule" | "subscription";
        /** @description One filter under a name. */
        SearchDefinition: {
            faults?: components["schemas"]["FaultFilter"] | null;
            instances?: components["schemas"]["InstanceFilter"] | null;
            jobs?: components["schemas"]["JobFilter"] | null;
        };
        /** @description Who the caller is. */
        Session: components["schemas"]["Grant"] & {
            /** @description As the audit trail gives it. */
            name: string;
            /** @description False when the server runs with `--no-auth`. */
            sign_in_required: boolean;
        };
        SetVariables: {
            variables: components["schemas"]["Variables"];
        };
        Setting: {
            key: string;
            /** @description `default`, a file with its line, a variable or a flag. */
            source: string;
            /** @description Never a secret. Null when it is not set. */
            value: unknown;
        };
        /** @enum {string} */
        Severity: "critical" | "warning" | "notice";
        /** @description Give one of the two. */
        SignIn: {
            /** @description The code of a sign-in link. */
            link?: string | null;
            /** @description The secret of a token, or a JWT. */
            token?: string | null;
        };
        SignInLink: {
            expires: components["schemas"]["Time"];
            /** @description It opens the console, once, with the rights of whoever asked for it. */
            url: string;
        };
        /** @description What receivers check the server's signatures with. */
        SigningSecret: {
            /** @description `whsec_` and base64, as libraries for Standard Webhooks take it. */
            secret: string;
        };
        Skip: {
            /** @description For an exclusive gateway: the id of the flow to take, or of the element that it leads to. */
            flow?: string | null;
            output?: components["schemas"]["Json"] | null;
            reason?: string | null;
        };
        /** @description Starts one instance of the process in the path. */
        Start: {
            business_key?: string | null;
            /** @description Of W3C Trace Context; all jobs of the instance carry it. The default is the request's header of that name. */
            traceparent?: string | null;
            variables?: components["schemas"]["Variables"];
            /** Format: int32 */
            version?: number | null;
            wait?: components["schemas"]["Duration"] | null;
        };
        StartError: {
            at: components["schemas"]["Time"];
            cause: string;
            namespace: string;
            retry_at?: components["schemas"]["Time"] | null;
        };
        Started: {
            id: components["schemas"]["Id"];
            process: string;
            state?: components["schemas"]["InstanceState"] | null;
            variables?: components["schemas"]["Variables"] | null;
            /** Format: int32 */
            version: number;
        };
        /** @description All of these instances are started, or none. */
        Starts: {
            instances: components["schemas"]["NewInstance"][];
        };
        /** @description A definition as it was stated, without defaults. */
        StatedDefinition: {
            definition: components["schemas"]["Json"];
            kind: components["schemas"]["DefinitionKind"];
            name: string;
        };
        Step: {
            element: string;
            fault?: components["schemas"]["Id"] | null;
            id: components["schemas"]["Id"];
            job?: components["schemas"]["Id"] | null;
            started: components["schemas"]["Time"];
            /** @description The step's local variables. */
            variables: components["schemas"]["Variables"];
            /** @description The timers and messages that would move this step. */
            waits: components["schemas"]["Wait"][];
        };
        Subscription: {
            /**
             * Format: int64
             * @description The steps that its criteria take for an event, on average since the server last read the rule.
             */
            cost?: number | null;
            enabled: boolean;
            /**
             * Format: int64
             * @description The events that gave it a fault, open or not.
             */
            faults: number;
            lag: components["schemas"]["Lag"];
            last_run?: components["schemas"]["SubscriptionRun"] | null;
            /**
             * Format: int64
             * @description The events that it has acted on.
             */
            matches: number;
            name: string;
            /** @description What `why` says of it. */
            reasons: components["schemas"]["Cause"][];
            settings: components["schemas"]["SubscriptionDefinition"];
        };
        /** @description It has exactly one of `records` and `events`. */
        SubscriptionDefinition: {
            action: components["schemas"]["Reaction"];
            /**
             * Format: int32
             * @description So many actions at once: with `rate`, or in each `interval`.
             */
            batch?: number | null;
            /** @description A type of events, in which `*` stands for any text. */
            events?: string | null;
            every?: components["schemas"]["Duration"] | null;
            /** @description Where a new subscription begins: `now` (the default), `beginning`, or a time. An edit keeps the watermark. */
            from?: string | null;
            interval?: components["schemas"]["Duration"] | null;
            /** @description With `records`. The default is `create`, `update` and `delete`. */
            on?: components["schemas"]["RecordChange"][] | null;
            /**
             * @description The most actions in such a period; spread evenly, unless `batch` is given.
             * @example 100/1m
             */
            rate?: string | null;
            /** @description A class of records. */
            records?: string | null;
            /** @description Criteria in FEEL. The default is every event. */
            when?: string | null;
        };
        /** @description The latest batch that had a match; without a rate, the latest millisecond. */
        SubscriptionRun: {
            at: components["schemas"]["Time"];
            /** Format: int64 */
            matches: number;
        };
        /** @description The step of a process that a job belongs to. */
        Task: {
            business_key?: string | null;
            element: string;
            headers?: {
                [key: string]: string;
            };
            instance: components["schemas"]["Id"];
            process: string;
            /** Format: int32 */
            version: number;
        };
        /**
         * Format: date-time
         * @description An instant, in RFC 3339.
         */
        Time: string;
        /** @description Each is RFC 3339, or a date and time of the schedule's zone. */
        Times: string | string[];
        Token: components["schemas"]["Grant"] & {
            created: components["schemas"]["Time"];
            name: string;
            /** @description Only in the answer that creates the token. */
            secret?: string | null;
        };
        /** @enum {string} */
        TraceDetail: "steps" | "variables";
        TraceEntry: {
            at: components["schemas"]["Time"];
            /** @description With `trace = "variables"`: what changed since the entry before. */
            changes?: components["schemas"]["VariableChange"][];
            element: string;
            event: components["schemas"]["TraceEvent"];
            related?: components["schemas"]["Id"] | null;
            step: components["schemas"]["Id"];
        };
        /** @enum {string} */
        TraceEvent: "started" | "completed" | "interrupted" | "faulted" | "retried" | "skipped" | "set" | "went_back" | "suspended" | "resumed";
        Trial: {
            examples: components["schemas"]["TriedEvent"][];
            /**
             * Format: int64
             * @description The events that would give it a fault.
             */
            failures: number;
            /**
             * Format: int64
             * @description The positions that `from` and `to` stood for.
             */
            from: number;
            /**
             * Format: int64
             * @description The events that it would act on.
             */
            matches: number;
            /**
             * Format: int64
             * @description While it is below `to`, ask again from here for the rest.
             */
            reached: number;
            /** Format: int64 */
            to: number;
        };
        TriedEvent: {
            action?: components["schemas"]["PlannedAction"] | null;
            at: components["schemas"]["Time"];
            error?: string | null;
            /** Format: int64 */
            position: number;
            subject?: string | null;
            type: string;
        };
        Upcoming: {
            at: components["schemas"]["Time"];
            /** @description The timer's event. */
            element?: string | null;
            id?: components["schemas"]["Id"] | null;
            kind: components["schemas"]["UpcomingKind"];
            /** @description Of the queue, process, schedule or blackout. */
            name: string;
        };
        /** @enum {string} */
        UpcomingKind: "job" | "timer" | "timer_start" | "schedule" | "blackout_start" | "blackout_end";
        VariableChange: {
            /** @description The length of the whole value. */
            bytes: number;
            /** @description It belongs to a step, and not to the instance's own scope. */
            local: boolean;
            name: string;
            /** @description The new value as JSON text, cut after 512 bytes. */
            value: string;
        };
        /**
         * @description `NAME=VALUE`, for a variable that a process indexes. A string is written without quotes.
         * @example customerId=C-17
         */
        VariableValue: string;
        /** @description Variables by name. */
        Variables: {
            [key: string]: components["schemas"]["Json"];
        };
        Verdict: {
            accepted: boolean;
            /** @description Why not: `LEASE_LOST`, `ALREADY_COMPLETED` (by this very token), `JOB_NOT_FOUND`, `INVALID_ARGUMENT`, `TOO_LARGE`. */
            code?: string | null;
            detail?: string | null;
            id: components["schemas"]["Id"];
        };
        /** @description The answer to results or heartbeats, in their order. */
        Verdicts: {
            next?: components["schemas"]["Leased"] | null;
            results: components["schemas"]["Verdict"][];
        };
        Wait: {
            due?: components["schemas"]["Time"] | null;
            /** @description The catch or boundary event. */
            element: string;
            key?: string | null;
            message?: string | null;
        };
        Watch: {
            class: string;
            /** @description Empty for all. */
            columns: string[];
            /** @description False while its trigger is disabled in the database. */
            enabled: boolean;
            /** @description The columns of the primary key, which give the id. */
            key: string[];
            /** @description With its schema, as SQL writes it. */
            table: string;
        };
        WatermarkMove: {
            /**
             * Format: int64
             * @description The watermark that the preview saw. The move is refused if it has gone back since.
             */
            from?: number | null;
            reason?: string | null;
            /**
             * Format: int64
             * @description The new watermark.
             */
            to: number;
        };
        Why: {
            /** @description Where the subjects are. For an id, it may be another than the one that was asked. */
            namespace: string;
            /** @description Empty when nothing holds the work up, or it has ended. */
            reasons: components["schemas"]["Cause"][];
            /** @description What the id or name stands for, such as `job 12 (waiting)`. A name may stand for several things. */
            subjects: string[];
        };
        Written: {
            /** @description False if the write changed nothing, and so appended no event. */
            changed: boolean;
            /**
             * Format: int64
             * @description The record's version now.
             */
            version: number;
        };
        WrittenRecords: {
            results: components["schemas"]["Written"][];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    get_activity: {
        parameters: {
            query?: {
                /** @description How far back: 1h by default, and 30d at most. */
                within?: string;
                queue?: string;
                process?: string;
                subscription?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Activity"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_alerts: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Alert"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_alert: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Alert"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_alert: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AlertDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Alert"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_alert: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    apply: {
        parameters: {
            query?: {
                /** @description Say what would change, and change nothing. */
                dry_run?: boolean;
                /** @description Go ahead even if that undoes a live edit. */
                overwrite?: boolean;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": components["schemas"]["Files"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Applied"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    atomic: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Atomic"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AtomicResults"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_audit: {
        parameters: {
            query?: {
                /** @description The name of a token. */
                by?: string;
                action?: string;
                kind?: string;
                name?: string;
                /** @description A job, instance or fault. It also finds the entries of the recoveries and policies that acted on it. */
                item?: string;
                since?: string;
                before?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_AuditEntry"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_audit_entry: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditEntry"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    back_up: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": components["schemas"]["BackupFile"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    preview_blackout: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BlackoutDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BlackoutPreview"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_blackouts: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Blackout"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_blackout: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Blackout"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_blackout: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BlackoutDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Blackout"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_blackout: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    end_blackout: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_calendar: {
        parameters: {
            query: {
                from: string;
                to: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Calendar"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_channels: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Channel"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_channel: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Channel"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_channel: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ChannelDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Channel"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_channel: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    test_channel: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChannelTest"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_definitions: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_StatedDefinition"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    doctor: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Checkup"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_episodes: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Episode"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_events: {
        parameters: {
            query?: {
                /** @description The first position. The default is that of the oldest event in the log. */
                from?: number;
                /** @description Only what was appended since then. */
                since?: string;
                /** @description A type, or a pattern such as `order.*`. */
                type?: string;
                /** @description Only the changes of records of this class. */
                class?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_CloudEvent"];
                    "application/cloudevents-batch+json": components["schemas"]["CloudEvents"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    publish_events: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/cloudevents+json": components["schemas"]["CloudEvent"];
                "application/cloudevents-batch+json": components["schemas"]["CloudEvents"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AppendedEvents"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_event: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                position: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/cloudevents+json": components["schemas"]["CloudEvent"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_failovers: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Failover"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_faults: {
        parameters: {
            query?: {
                /** @description A saved search, which the other fields narrow. */
                search?: string;
                /** @description The default is `needs_recovery`. */
                category?: "needs_recovery" | "not_recoverable" | "recovered" | "retried_automatically" | "any";
                type?: "system" | "business" | "expression" | "lapsed_lease";
                code?: string;
                signature?: string;
                process?: string;
                version?: number;
                element?: string;
                queue?: string;
                worker?: string;
                target?: string;
                policy?: string;
                subscription?: string;
                instance?: string;
                business_key?: string;
                /** @description Of the instance. */
                variable?: string;
                /** @description Raised at this time or later. */
                since?: string;
                /** @description Raised before this time. */
                before?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Fault"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    group_faults: {
        parameters: {
            query?: {
                /** @description A saved search, which the other fields narrow. */
                search?: string;
                /** @description The default is `needs_recovery`. */
                category?: "needs_recovery" | "not_recoverable" | "recovered" | "retried_automatically" | "any";
                type?: "system" | "business" | "expression" | "lapsed_lease";
                code?: string;
                signature?: string;
                process?: string;
                version?: number;
                element?: string;
                queue?: string;
                worker?: string;
                target?: string;
                policy?: string;
                subscription?: string;
                instance?: string;
                business_key?: string;
                /** @description Of the instance. */
                variable?: string;
                /** @description Raised at this time or later. */
                since?: string;
                /** @description Raised before this time. */
                before?: string;
                /** @description Fields of a filter, with commas between them. The default is `code,signature`. */
                by?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FaultGroups"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_fault: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Fault"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    abort_fault: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    go_back_from_fault: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GoBack"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    retry_fault: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Retry"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    skip_fault: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Skip"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_instances: {
        parameters: {
            query?: {
                /** @description A saved search, which the other fields narrow. */
                search?: string;
                process?: string;
                version?: number;
                /** @description With a step on this element of `process`. With the state `faulted`: with an open fault on it, even if suspended. */
                element?: string;
                state?: "active" | "faulted" | "suspended" | "completed" | "cancelled";
                business_key?: string;
                variable?: string;
                /** @description Started at this time or later. */
                since?: string;
                /** @description Started before this time. */
                before?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Instance"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    start_instances: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Starts"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ids"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["InstanceDetail"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    go_back_in_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GoBack"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancel_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    fire_timer: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["FireTimer"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    retry_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Retry"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    skip_in_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Skip"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    suspend_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_trace: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_TraceEntry"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_variables: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetVariables"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_jobs: {
        parameters: {
            query?: {
                /** @description A saved search, which the other fields narrow. */
                search?: string;
                queue?: string;
                state?: "waiting" | "leased" | "faulted" | "completed" | "aborted";
                /** @description The tasks of this process. */
                process?: string;
                /** @description The tasks of this instance. */
                instance?: string;
                /** @description Of a task's instance, or the key of a plain job. */
                business_key?: string;
                /** @description Of a task's instance. */
                variable?: string;
                /** @description Created at this time or later. */
                since?: string;
                /** @description Created before this time. */
                before?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Job"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    heartbeats: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Heartbeats"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verdicts"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    results: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Results"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verdicts"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_job: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    abort_job: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    go_back_from_job: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GoBack"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    release_job: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    retry_job: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Retry"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    run_job_now: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    skip_job: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: components["schemas"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Skip"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_link_types: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_LinkType"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_link_type: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LinkType"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_link_type: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["LinkDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LinkType"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_link_type: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    publish_messages: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Messages"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Published"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_namespaces: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Namespace"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_namespace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Namespace"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_namespace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Namespace"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_namespace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    prefer_node: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PreferredNode"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Namespace"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    prefer_no_node: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Namespace"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_namespace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_nodes: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Node"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_node: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                node: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    disable_node: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                node: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NodeChange"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    drain_node: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                node: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NodeChange"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    enable_node: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                node: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NodeChange"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_everything: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_pauses: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Pause"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_policies: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Policy"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_policy: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Policy"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_policy: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PolicyDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Policy"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_policy: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_processes: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Process"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_process: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Process"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_process: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ProcessDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProcessDefinition"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    amend_process: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ProcessDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProcessDefinition"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_elements: {
        parameters: {
            query?: {
                /** @description The default is all versions together. */
                version?: number;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_ElementCounts"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    start_instance: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Start"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Started"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_process: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_process: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_process_settings: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_versions: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_ProcessVersion"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_model: {
        parameters: {
            query?: {
                /** @description The default is the newest. */
                version?: number;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                process: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/xml": string;
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_queues: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Queue"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Queue"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["QueueDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Queue"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    amend_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["QueueDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Queue"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    close_breaker: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Reason"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    enqueue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Enqueue"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ids"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    lease: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["LeaseRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Leased"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_queue: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                queue: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    write_records: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RecordWrites"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WrittenRecords"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_records: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                class: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Record"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_record: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                class: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Record"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    put_record: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                class: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RecordFields"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Written"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_record: {
        parameters: {
            query?: {
                /** @description Refused unless the record has this version. */
                version?: number;
                /** @description Where the change comes from. The default is the token's name. */
                source?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                class: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Written"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    patch_record: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                class: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RecordFields"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Written"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_record_history: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                class: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_RecordEvent"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_links: {
        parameters: {
            query?: {
                /** @description The default is both. */
                direction?: "out" | "in";
                type?: string;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                class: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_RecordLink"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_link: {
        parameters: {
            query?: {
                /** @description Refused unless the record has this version. */
                version?: number;
                /** @description Where the change comes from. The default is the token's name. */
                source?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                class: string;
                id: string;
                type: string;
                target_class: string;
                target_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Written"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    remove_link: {
        parameters: {
            query?: {
                /** @description Refused unless the record has this version. */
                version?: number;
                /** @description Where the change comes from. The default is the token's name. */
                source?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                class: string;
                id: string;
                type: string;
                target_class: string;
                target_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Written"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_recoveries: {
        parameters: {
            query?: {
                state?: "scheduled" | "running" | "paused" | "finished" | "cancelled";
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewRecovery"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_recovery_batches: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_RecoveryBatch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancel_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_recovery_items: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_RecoveryItem"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pace_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["RecoveryPace"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @description Its id or name */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recovery"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    preview_recovery: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewRecovery"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RecoveryPreview"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_everything: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    preview_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ScheduleDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SchedulePreview"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_schedules: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Schedule"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ScheduleDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    run_schedule: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ids"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_searches: {
        parameters: {
            query?: {
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_SavedSearch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_search: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedSearch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_search: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SearchDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedSearch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_search: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_session: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sign_in: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SignIn"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sign_out: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_settings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Setting"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_sign_in_link: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignInLink"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_signing_secret: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SigningSecret"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_subscriptions: {
        parameters: {
            query?: {
                /** @description A part of the name. */
                name?: string;
                /** @description At least so long behind. */
                min_lag?: components["schemas"]["Duration"];
                /** @description At least so many events behind. */
                min_behind?: number;
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                cursor?: string;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Subscription"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    define_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SubscriptionDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    amend_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": Record<string, never>;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    disable_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    enable_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Enable"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPause"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resume_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Reason"] | null;
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    rewind_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WatermarkMove"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    skip_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WatermarkMove"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_tokens: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Token"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_token: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewToken"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Token"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    revoke_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    try_subscription: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewTrial"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Trial"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_upcoming: {
        parameters: {
            query?: {
                /** @description Only this kind. */
                kind?: "job" | "timer" | "timer_start" | "schedule" | "blackout_start" | "blackout_end";
                /** @description The default is 100, and the most 1,000. */
                limit?: number;
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Upcoming"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_watches: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Watch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    watch_table: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: {
                /** @description For an hour, a resend with this key gets the first answer and changes nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                table: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewWatch"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Watch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    unwatch_table: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                table: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Watch"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    why: {
        parameters: {
            query?: {
                /** @description The default is `default`. */
                namespace?: string;
            };
            header?: never;
            path: {
                what: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Why"];
                };
            };
            /** @description Nothing was changed, unless the code is `OUTCOME_UNKNOWN`. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
