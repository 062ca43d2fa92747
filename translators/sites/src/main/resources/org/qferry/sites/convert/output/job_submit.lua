-- What the site did and Slurm's own settings cannot say. Written by qferry convert.
--
-- Edit the table freely, and keep to constants so that qferry can read it back. slurmctld
-- loads this file again when it changes. Each entry of `queues` is a partition, and may have:
--
--   routes            the job goes on to the first of these partitions that takes it
--   assumes           for a route: minutes, cpus, memory or memory_per_task, which stand in for what
--                     a job does not give when it is held against a destination's min
--   routed_only       takes jobs only by way of a route
--   users             only these may submit; `denied_users` may not
--   groups            members of these Unix groups may submit too (see also AllowGroups)
--   job_group_only    for `groups`, only the group that the job is sent under counts
--   job_groups        the job must be sent under one of these Unix groups
--   max_queued, max_queued_per_user
--                     unfinished jobs; a route passes over a partition that is full
--   default_up_to     as one of several `default_queues`, it is passed over for a job of more CPUs
--   batch_only, interactive_only, no_exclusive
--   min, max          minutes, nodes, cpus, gpus, memory (MB, for the job), memory_per_task
--   sizeless_is_one_cpu
--                     min.cpus also holds for a job that names no CPUs
--   walltime_optional a job with --qos=no_walltime and no time has no time limit, whatever MaxTime is
--   defaults          arch, features, minutes, nodes, tasks, tasks_per_node, host, memory_per_node,
--                     memory_per_cpu, gres, licenses, account, qos, requeue, exclusive.
--                     With part_of_size, a job that has a size of its own gets no features or gres.
--
-- Only what a job asks for is held against min and max. A partition's MaxTime, MaxNodes,
-- AllowGroups and State count too; they are in slurm.conf.
--
-- A job has five parties: its user, group, project (--account), qos and queue. The table may have:
--
--   accounts          the projects that are charged to accounts of their names. Any other job is
--                     charged to its owner's default account. Its project is always its WCKey.
--   parties           for each kind, by name or for the rest ("*"):
--                       priority   points; those of a job's parties are added up
--                       project    for jobs that name none
--                       qos        the default; the user's comes first, then the group's, the
--                                  project's and the queue's
--                       may_use    other QOS; with list = "narrows" or "only", no others
--   plain_qos         the QOS of a job that has no other. With it, only the lists give a job a QOS.
--   counters          limits on running jobs. Each is a licence in slurm.conf, whose number is the
--                     limit. A job that has all the parties named takes one for each of what it
--                     `counts`: jobs, cpus, nodes, or memory in MB.
--   past_use          from qferry carry: `points` that parties lose for their use of the old system.
--                     They fade to each of the `percent` in turn, `step` seconds apart, from `since` on.
--   user_groups       the members of groups that are not Unix groups
--   reservations      a job that has any of the parties listed, or needs at most so many `minutes`,
--                     gets the reservation, if that `reaches` its partition

-- BEGIN SITE TABLE
@SITE@
-- END SITE TABLE

-- The code below is the same for every site. It runs on Lua 5.1 to 5.4.

local queues = site.queues or {}
local NO_WALLTIME = "no_walltime" -- the QOS that MaxTime does not bind; sacctmgr.sh makes it
local TAKES_JOBS = 1 -- the low bit of a partition's state

-- Slurm 23.11 brought both this error code and the new spelling.
local GRES_PREFIX = slurm.ESLURM_INVALID_EXTRA and "gres/" or "gres:"

local MEASURES = {
  { "minutes", "minutes", slurm.ESLURM_INVALID_TIME_LIMIT },
  { "nodes", "nodes", slurm.ESLURM_INVALID_NODE_COUNT },
  { "cpus", "CPUs" },
  { "gpus", "GPUs" },
  { "memory", "MB of memory" },
  { "memory_per_task", "MB of memory for each task" },
}

local function contains(list, wanted)
  for _, item in ipairs(list or {}) do
    if item == wanted then return true end
  end
  return false
end

local function words(text, pattern)
  local list = {}
  for word in string.gmatch(text or "", pattern) do list[#list + 1] = word end
  return list
end

-- A number that the job did not give arrives as a marker.
local function given(value, marker)
  if value ~= marker then return value end
end

local function gpus_in(tres)
  for item in string.gmatch(tres or "", "[^,]+") do
    if item:find("^gres[:/]gpu") or item:find("^gpu") then
      return tonumber(item:match("[:=](%d+)$")) or 1
    end
  end
end

local function asked_for(job)
  local nodes = given(job.min_nodes, slurm.NO_VAL)
  local tasks = given(job.num_tasks, slurm.NO_VAL)
  local tasks_per_node = given(job.ntasks_per_node, slurm.NO_VAL16)
  local names_cpus = tasks or tasks_per_node or given(job.cpus_per_task, slurm.NO_VAL16)
  local asked = { minutes = given(job.time_limit, slurm.NO_VAL), nodes = nodes }
  if asked.minutes == 0 then asked.minutes = slurm.INFINITE end

  nodes = nodes or 1
  tasks = tasks or nodes * (tasks_per_node or 1)
  local cpus = math.max(given(job.min_cpus, slurm.NO_VAL) or 1, tasks)
  asked.cpus = (names_cpus or nodes > 1) and cpus or nil
  asked.names_cpus = names_cpus
  asked.all_cpus = math.max(cpus, tasks * (given(job.cpus_per_task, slurm.NO_VAL16) or 1))

  local per_node, per_task = gpus_in(job.tres_per_node), gpus_in(job.tres_per_task)
  asked.gpus = gpus_in(job.tres_per_job) or (per_node and per_node * nodes)
    or (per_task and per_task * tasks)

  if job.min_mem_per_cpu then
    asked.memory = job.min_mem_per_cpu * cpus
  elseif job.min_mem_per_node then -- 0 is all of a node's
    asked.memory = job.min_mem_per_node == 0 and math.huge or job.min_mem_per_node * nodes
  end
  asked.all_memory = asked.memory
  asked.memory_per_task = asked.memory and asked.memory / tasks
  if site.memory_limits_apart then -- Torque holds mem and pmem each against its own limit only
    asked[job.min_mem_per_cpu and "memory" or "memory_per_task"] = nil
  end
  return asked
end

local function ask(command, id, pattern)
  local answer = io.popen(string.format("%s %.0f", command, id))
  local names = words(answer:read("*a"), pattern)
  answer:close()
  return names
end

-- slurmctld waits for each look-up, so none is made until a rule needs it.
local function owner_of(job)
  local look_up = {
    -- Slurm knows the owner's name for a new job, and for a waiting one only the number.
    name = function() return job.user_name or ask("id -un", job.user_id, "%S+")[1] end,
    group = function() return ask("getent group", job.group_id, "[^:]+")[1] end,
    groups = function() return ask("id -Gn", job.user_id, "%S+") end,
    -- qferry's qsub has counted the queue, and knows of -W group_list, which Slurm is not told.
    through = function() return job.script and job.environment and job.environment.QFERRY_BACKEND end,
  }
  return setmetatable({ id = job.user_id }, {
    __index = function(owner, key)
      owner[key] = look_up[key]() or ""
      return owner[key]
    end,
  })
end

local function in_any_group(user, queue)
  if not queue.groups then return false end
  for _, group in ipairs(queue.job_group_only and user.through == "" and { user.group } or user.groups) do
    if contains(queue.groups, group) then return true end
  end
  return false
end

local function may_submit(queue, user)
  if user.id == 0 then return true end
  if contains(queue.denied_users, user.name) then return false end
  if queue.job_groups and not contains(queue.job_groups, user.group) and user.through == "" then
    return false
  end
  return not queue.users or contains(queue.users, user.name) or in_any_group(user, queue)
end

local FIRST_FINISHED_STATE = 3

-- The table that this file is loaded beside may be old already, and is not read.
local listed = { source = slurm.jobs, jobs = {} }

local function is_unfinished(record) return record.job_state % 256 < FIRST_FINISHED_STATE end

-- Slurm makes slurm.jobs afresh at most once a second, so an old one can lack the newest jobs and
-- point to finished ones that are gone. Only those that were unfinished when it was new are read.
local function unfinished_in(name, user)
  local all, own = 0, 0
  for _, record in ipairs(listed.jobs) do
    if is_unfinished(record) and record.partition == name then
      local jobs = math.max(1, record.array_task_cnt or 1)
      all, own = all + jobs, own + (record.user_id == user.id and jobs or 0)
    end
  end
  return all, own
end

local function list_jobs()
  if listed.source == slurm.jobs then return end
  for _, queue in pairs(queues) do
    if queue.max_queued or queue.max_queued_per_user then
      listed = { source = slurm.jobs, jobs = {} }
      for _, record in pairs(slurm.jobs) do
        if is_unfinished(record) then listed.jobs[#listed.jobs + 1] = record end
      end
      return
    end
  end
end

local function is_full(name, queue, user)
  if not (queue.max_queued or queue.max_queued_per_user) or user.through ~= "" then return false end
  local all, own = unfinished_in(name, user)
  return all >= (queue.max_queued or math.huge) or own >= (queue.max_queued_per_user or math.huge)
end

local function outside_limits(queue, partition, asked, assumed)
  local least, most = queue.min or {}, queue.max or {}
  local own = { minutes = partition.max_time, nodes = partition.max_nodes }
  for _, measure in ipairs(MEASURES) do
    local key, unit, code = measure[1], measure[2], measure[3]
    local amount, limit = asked[key], most[key] or own[key]
    local for_min = (key ~= "cpus" or asked.names_cpus) and amount or assumed[key]
    if amount and limit and amount > limit then
      return string.format("allows at most %.0f %s", limit, unit), code
    elseif for_min and least[key] and for_min < least[key] then
      return string.format("needs at least %.0f %s", least[key], unit), code
    end
  end
end

-- LSF's EXCLUSIVE is about -x. To -nnodes, whole nodes are simply the unit.
local function counts_nodes(request)
  local job = request.job
  return request.user.through ~= ""
    or (given(job.min_nodes, slurm.NO_VAL) and given(job.ntasks_per_node, slurm.NO_VAL16))
end

-- Why a partition does not take a job, and the error code; nothing if it does.
local function objection(name, request, is_routed)
  -- Slurm lists only the partitions whose AllowGroups let the user in.
  local queue, partition, job = queues[name] or {}, request.partitions[name], request.job
  if not partition then
    return "does not exist, or is not open to you", slurm.ESLURM_ACCESS_DENIED
  elseif not may_submit(queue, request.user) then
    return "is not open to you", slurm.ESLURM_ACCESS_DENIED
  elseif partition.state_up % 2 ~= TAKES_JOBS then
    return "takes no new jobs"
  elseif queue.routed_only and not is_routed then
    return "takes jobs only from a routing queue", slurm.ESLURM_ACCESS_DENIED
  elseif queue.batch_only and request.is_interactive then
    return "takes no interactive jobs"
  elseif queue.interactive_only and request.is_interactive == false then
    return "takes only interactive jobs"
  elseif queue.no_exclusive and job.shared == slurm.JOB_SHARED_NONE and not counts_nodes(request) then
    return "takes no exclusive jobs"
  elseif not (is_routed and request.waits_for_room) and is_full(name, queue, request.user) then
    return "has as many jobs as it takes"
  end
  local asked = asked_for(job)
  if request.has_no_walltime and (queue.walltime_optional or queue.routes) then asked.minutes = nil end
  local assumed = setmetatable({}, { __index = request.assumes })
  if queue.sizeless_is_one_cpu then assumed.cpus = assumed.cpus or asked.all_cpus end
  return outside_limits(queue, partition, asked, assumed)
end

local function require_feature(job, feature)
  if not job.features or job.features == "" then
    job.features = feature
  elseif job.features:find("|") and not job.features:find("[%[(]") then
    job.features = "(" .. job.features .. ")&" .. feature
  else
    job.features = job.features .. "&" .. feature
  end
end

local function names_arch(job)
  for _, feature in ipairs(words(job.features, "[%w_.-]+")) do
    if contains(site.arches, feature) then return true end
  end
  return false
end

local function apply_size(job, defaults)
  local nodes, per_node = defaults.nodes, defaults.tasks_per_node
  local tasks = defaults.tasks or (nodes or 1) * (per_node or 1)
  if nodes then job.min_nodes, job.max_nodes = nodes, nodes end
  if per_node then job.ntasks_per_node, job.pn_min_cpus = per_node, per_node end
  job.num_tasks, job.min_cpus = tasks, tasks
end

local function apply_defaults(job, defaults)
  local asked = asked_for(job)
  local is_replaced = defaults.part_of_size and (asked.nodes or asked.cpus)
  if defaults.features and not (job.features or is_replaced) then job.features = defaults.features end
  if defaults.arch and not names_arch(job) then require_feature(job, defaults.arch) end
  if defaults.minutes and not asked.minutes then job.time_limit = defaults.minutes end
  if not (asked.nodes or asked.cpus) then
    if defaults.nodes or defaults.tasks then apply_size(job, defaults) end
    if defaults.host and not job.req_nodes then job.req_nodes = defaults.host end
  end
  if defaults.memory_per_node and not asked.memory then
    job.min_mem_per_node = defaults.memory_per_node
  elseif defaults.memory_per_cpu and not asked.memory then
    job.min_mem_per_cpu = defaults.memory_per_cpu
  end
  if defaults.gres and not (job.tres_per_node or asked.gpus or is_replaced) then
    job.tres_per_node = defaults.gres:gsub("[^,]+", GRES_PREFIX .. "%0")
  end
  for _, key in ipairs({ "licenses", "account", "qos" }) do
    if defaults[key] and not job[key] then job[key] = defaults[key] end
  end
  if defaults.requeue ~= nil and job.requeue == slurm.NO_VAL16 then
    job.requeue = defaults.requeue and 1 or 0
  end
  if defaults.exclusive and job.shared == slurm.NO_VAL16 then job.shared = slurm.JOB_SHARED_NONE end
end

-- A job's changes are kept apart until its partition is settled, so a route can be backed out of.
local function draft_of(job)
  return setmetatable({}, { __index = function(_, key) return job[key] end })
end

-- The partition in which a job ends up, and the job with the defaults met on the way.
local function destination(name, request, visited, objections)
  local is_routed = next(visited) ~= nil or contains(request.waits_in, name)
  local why, code = objection(name, request, is_routed)
  if visited[name] then why = "was tried already" end
  if why then
    objections[#objections + 1] = { text = name .. " " .. why, code = code }
    return nil
  end
  visited[name] = true
  local queue, before = queues[name] or {}, request.job
  local job = draft_of(before)
  apply_defaults(job, queue.defaults or {})
  local reached, changes = not queue.routes and name, {}
  request.job = job
  for _, onward in ipairs(queue.routes or {}) do
    request.assumes = queue.assumes
    if not reached then reached, changes = destination(onward, request, visited, objections) end
  end
  request.job, request.assumes = before, nil
  if not reached then return nil end
  for key, value in pairs(job) do
    if changes[key] == nil then changes[key] = value end
  end
  return reached, changes
end

local function refuse(objections)
  local texts = {}
  for _, each in ipairs(objections) do texts[#texts + 1] = "partition " .. each.text end
  slurm.log_user("%s", #texts > 0 and table.concat(texts, "; ") or "the route leads nowhere")
  return objections[1] and objections[1].code or slurm.ERROR
end

local function candidates(job, partitions)
  if job.partition and job.partition ~= "" then return words(job.partition, "[^,]+") end
  if site.default_queues then
    local names, cpus = {}, asked_for(job).all_cpus
    for _, name in ipairs(site.default_queues) do
      if cpus <= ((queues[name] or {}).default_up_to or cpus) then names[#names + 1] = name end
    end
    return #names > 0 and names or site.default_queues
  end
  for name, partition in pairs(partitions) do
    if partition.flag_default == 1 then return { name } end
  end
  return {}
end

-- Of several partitions, the job stays in those that take it, with the first one's defaults.
local function place(names, request)
  local reached, changes, objections = {}, nil, {}
  for _, typed in ipairs(names) do
    local first = (site.aliases or {})[typed] or typed
    request.waits_for_room = false
    local name, its_changes = destination(first, request, {}, objections)
    if not name then
      request.waits_for_room = true
      name, its_changes = destination(first, request, {}, {})
    end
    if name and not contains(reached, name) then
      reached[#reached + 1] = name
      changes = changes or its_changes
    end
  end
  return reached, changes, objections
end

local NOBODY = {}

-- What the table says of one of a job's parties, and of those that it does not name.
local function entries(kind, who)
  local named = (site.parties or NOBODY)[kind]
  if not named then return NOBODY, NOBODY end
  return named[who[kind] or false] or NOBODY, named["*"] or NOBODY
end

local function default_project(who)
  local user, each_user = entries("user", who)
  local group, each_group = entries("group", who)
  return user.project or group.project or each_user.project or each_group.project
end

local function lists(party, qos) return party.qos == qos or contains(party.may_use, qos) end

local QOS_GIVERS = { "user", "group", "project", "queue" }

local function may_use(qos, who)
  local own_user, each_user = entries("user", who)
  local added = qos == site.plain_qos or qos == (own_user.qos or each_user.qos)
  local narrowed
  for _, kind in ipairs(QOS_GIVERS) do
    local own, each = entries(kind, who)
    if own.list == "only" then return lists(own, qos) end
    if own.list == "narrows" then narrowed = narrowed ~= false and lists(own, qos) end
    if own.qos or own.may_use then
      added = added or lists(own, qos)
    elseif lists(each, qos) then
      added = added or who[kind] ~= nil
    end
  end
  if narrowed ~= nil then return narrowed end
  return added
end

-- As under Maui, a job that may not have the QOS that it names gets its default one.
local function granted_qos(wish, who)
  local wishes, last_resorts = { wish ~= site.plain_qos and wish or nil }, { site.plain_qos }
  for _, kind in ipairs(QOS_GIVERS) do
    local own, each = entries(kind, who)
    wishes[#wishes + 1] = own.qos
    wishes[#wishes + 1] = each.qos
    for _, qos in ipairs(own.may_use or {}) do last_resorts[#last_resorts + 1] = qos end
  end
  for _, some in ipairs({ wishes, last_resorts }) do
    for _, qos in ipairs(some) do
      if may_use(qos, who) then return qos end
    end
  end
  return site.plain_qos
end

local function parties_of(owner, queue, project, qos)
  local who = setmetatable({ user = owner.name, queue = queue }, {
    __index = function(_, kind) return kind == "group" and owner.group or nil end,
  })
  who.project = project or default_project(who)
  who.qos = site.plain_qos and granted_qos(qos, who) or qos
  return who
end

local past_points = {}
for _, entry in ipairs((site.past_use or {}).points or {}) do
  local party, points = entry:match("^(.*) (%d+)$")
  past_points[party] = tonumber(points)
end

local function lost_for_past_use(who)
  local past, points = site.past_use, 0
  local percent = past and past.percent[1 + math.floor(math.max(0, os.time() - past.since) / past.step)]
  for _, kind in ipairs(percent and { "user", "group", "project", "qos", "queue" } or {}) do
    points = points + (past_points[kind .. " " .. (who[kind] or "")] or 0)
  end
  return math.floor(points * (percent or 0) / 100)
end

local function priority_of(who)
  local points = (site.base_priority or 0) - lost_for_past_use(who)
  for _, kind in ipairs({ "user", "group", "project", "qos" }) do
    local own, each = entries(kind, who)
    points = points + (own.priority or each.priority or 0)
  end
  return points
end

local function is_party(kind, name, who, owner)
  if kind ~= "group" or not site.all_groups_count then return who[kind] == name end
  local members = (site.user_groups or NOBODY)[name]
  if members then return contains(members, owner.name) end
  return name ~= owner.name and contains(owner.groups, name) -- a user's name is not a group's
end

local KINDS = { "queue", "user", "project", "qos", "group" } -- the costly one last

-- The job's own licences, and one of each counter's for each unit that it counts.
local function licences_of(own, size, who, owner)
  local licences = {}
  for name, counter in pairs(site.counters) do
    local counts = size[counter.counts] > 0
    for _, kind in ipairs(KINDS) do
      counts = counts and (not counter[kind] or is_party(kind, counter[kind], who, owner))
    end
    if counts then licences[#licences + 1] = string.format("%s:%.0f", name, size[counter.counts]) end
  end
  table.sort(licences)
  for _, licence in ipairs(words(own, "[^,;]+")) do
    if not site.counters[licence:match("^[^:=*]*")] then licences[#licences + 1] = licence end
  end
  return table.concat(licences, ",")
end

local function admits(reservation, minutes, who)
  for _, kind in ipairs(KINDS) do
    if reservation[kind] and contains(reservation[kind], who[kind]) then return true end
  end
  return reservation.minutes ~= nil and minutes <= reservation.minutes
end

-- Of those that exist and let the job in, the one that starts first.
local function reservation_for(minutes, who)
  local chosen
  for name, reservation in pairs(site.reservations or NOBODY) do
    local made = (slurm.reservations or NOBODY)[name]
    if made and contains(reservation.reaches, who.queue) and admits(reservation, minutes, who) then
      local rival = chosen and slurm.reservations[chosen].start_time
      if not rival or made.start_time < rival or (made.start_time == rival and name < chosen) then
        chosen = name
      end
    end
  end
  return chosen
end

-- What follows from a job's parties in a partition. `wish` has the job's own project, qos,
-- licenses, reservation and minutes, and its size in each measure that a counter can count.
local function terms_in(partition, wish, owner)
  local who = parties_of(owner, partition.name, wish.project, wish.qos)
  local minutes = wish.minutes or given(partition.default_time, slurm.NO_VAL) or partition.max_time
  local named = (site.reservations or NOBODY)[wish.reservation or false]
  return {
    project = who.project,
    qos = who.qos,
    priority = priority_of(who),
    licenses = site.counters and licences_of(wish.licenses, wish, who, owner),
    reservation = wish.reservation or reservation_for(minutes, who),
    is_shut_out = named and not admits(named, minutes, who),
  }
end

-- A job has one QOS and one list of licences, so it keeps the partitions that agree with the first.
local function settle_terms(names, partitions, wish, owner)
  local terms, kept = terms_in(partitions[names[1]], wish, owner), { names[1] }
  for at = 2, #names do
    local other = terms_in(partitions[names[at]], wish, owner)
    if other.qos == terms.qos and other.licenses == terms.licenses and not other.is_shut_out then
      kept[#kept + 1] = names[at]
    else
      slurm.log_user("%s", "partition " .. names[at] .. " is left out: it has other limits than " .. names[1])
    end
  end
  return terms, table.concat(kept, ",")
end

local function nonempty(text)
  if text and text ~= "" then return text end
end

local function lower(text) return nonempty(text) and text:lower() end

local function size_of(asked)
  local memory = asked.all_memory ~= math.huge and asked.all_memory
  return { jobs = 1, cpus = asked.all_cpus, nodes = asked.nodes or 1, memory = memory or 0 }
end

local function tell_of_qos(wish, terms)
  if wish and wish ~= terms.qos and wish ~= site.plain_qos then
    slurm.log_user("%s", "QOS " .. wish .. " is not open to this job, which gets " .. terms.qos)
  end
end

local function may_have_no_walltime(job, terms, partitions)
  for _, name in ipairs(words(job.partition, "[^,]+")) do
    local has_default = partitions[name].default_time ~= slurm.NO_VAL
    if has_default or not (queues[name] or NOBODY).walltime_optional then return false end
  end
  return job.time_limit == slurm.NO_VAL and terms.qos == site.plain_qos
end

local function apply_terms(job, reached, partitions, owner)
  local asked = asked_for(job)
  local wish = size_of(asked)
  wish.project, wish.qos = lower(job.account) or lower(job.wckey), lower(job.qos)
  wish.licenses, wish.reservation, wish.minutes = job.licenses, nonempty(job.reservation), asked.minutes
  local wants_no_walltime = wish.qos == NO_WALLTIME
  if wants_no_walltime then wish.qos, wish.minutes = nil, slurm.INFINITE end
  local terms, kept = settle_terms(reached, partitions, wish, owner)
  if terms.is_shut_out then
    slurm.log_user("%s", "reservation " .. wish.reservation .. " is not open to this job")
    return slurm.ESLURM_ACCESS_DENIED
  end
  job.partition = kept
  if wants_no_walltime then
    if not may_have_no_walltime(job, terms, partitions) then
      slurm.log_user("%s", "QOS " .. NO_WALLTIME .. " is only for a job with no time and no other QOS, where the old queue needed none")
      return slurm.ESLURM_ACCESS_DENIED
    end
    job.time_limit, terms.qos, wish.qos = slurm.INFINITE, NO_WALLTIME, nil
  end
  -- Until slurmdbd is up, nobody has a default account, and Slurm takes any.
  if terms.project and site.accounts and job.default_account then
    job.wckey = terms.project
    job.account = contains(site.accounts, terms.project) and terms.project or job.default_account
  elseif terms.project and not lower(job.account) and not lower(job.wckey) then
    job.account = terms.project
  end
  tell_of_qos(wish.qos, terms)
  if terms.qos then job.qos = terms.qos end
  if terms.licenses and (terms.licenses ~= "" or job.licenses) then job.licenses = terms.licenses end
  if terms.reservation and owner.id ~= 0 then job.reservation = terms.reservation end
  if site.parties or site.past_use then job.site_factor = terms.priority end
  return slurm.SUCCESS
end

local function throttle_array(job)
  local most, array = site.max_array_running, job.array_inx
  if not (most and nonempty(array)) then return true end
  local own = tonumber(array:match("%%(%d+)$"))
  if not own or own == 0 then job.array_inx = array:gsub("%%0+$", "") .. string.format("%%%.0f", most) end
  if (own or 0) <= most then return true end
  slurm.log_user("%s", string.format("at most %.0f elements of an array may run at once", most))
  return false
end

local function literal(value)
  if type(value) == "string" then
    return '"' .. value:gsub("[^%w_.-]", function(c) return string.format("\\%03d", c:byte()) end) .. '"'
  elseif type(value) == "number" then
    return string.format("%.0f", math.min(value, slurm.NO_VAL))
  elseif type(value) ~= "table" then
    return tostring(value == true)
  end
  local fields = {}
  for at, item in ipairs(value) do fields[at] = literal(item) end
  for key, item in pairs(value) do
    if type(key) == "string" then fields[#fields + 1] = "[" .. literal(key) .. "]=" .. literal(item) end
  end
  return "{" .. table.concat(fields, ",") .. "}"
end

local function file_beside(name)
  local file = io.open((debug.getinfo(1, "S").source:match("^@(.*/)") or "") .. name)
  if not file then return nil end
  local text = file:read("*a")
  file:close()
  return text
end

-- A login node may have an old copy of this file, or none, so qferry asks for the table as for a
-- partition. Before an edit it makes an empty file, to learn whether its folder is this one.
local function tell_qferry(marker)
  slurm.log_user("qferry:site=%s", literal({
    site = site,
    qmgr = file_beside("qferry-qmgr.json"),
    sees_marker = file_beside(".qferry-" .. marker) ~= nil,
  }))
  return slurm.ERROR
end

function slurm_job_submit(job, partitions, submit_uid)
  local marker = (job.partition or ""):match("^qferry:site:(%x*)$")
  if marker then return tell_qferry(marker) end
  list_jobs()
  if not throttle_array(job) then return slurm.ERROR end
  local names, owner = candidates(job, partitions), owner_of(job)
  if #names > 0 then
    local reached, changes, objections = place(names, {
      job = job,
      partitions = partitions,
      user = owner,
      is_interactive = job.script == nil,
    })
    if #reached == 0 then return refuse(objections) end
    for key, value in pairs(changes) do job[key] = value end
    local status = apply_terms(job, job.partition and reached or { reached[1] }, partitions, owner)
    if status ~= slurm.SUCCESS then return status end
  end
  if site.memory_unknown and (job.min_mem_per_node or job.min_mem_per_cpu) then
    -- A node with no RealMemory has 1 MB, so Slurm would refuse every request for memory.
    job.min_mem_per_node = 0
  end
  if site.disk_unknown then job.pn_min_tmp_disk = 0 end -- nor has one with no TmpDisk any disk
  return slurm.SUCCESS
end

local function any_routes(names)
  for _, typed in ipairs(names) do
    if (queues[(site.aliases or {})[typed] or typed] or {}).routes then return true end
  end
  return false
end

local UNSET = {
  time_limit = slurm.NO_VAL, min_nodes = slurm.NO_VAL, num_tasks = slurm.NO_VAL,
  min_cpus = slurm.NO_VAL, ntasks_per_node = slurm.NO_VAL16, cpus_per_task = slurm.NO_VAL16,
}

-- A change must leave the job within its partition's rules, as a new job would have to be.
local function move(change, job, partitions, modify_uid, owner)
  local TRES = { "tres_per_job", "tres_per_node", "tres_per_task" }
  local merged, resized = { shared = change.shared }, false
  for key, marker in pairs(UNSET) do
    resized = resized or change[key] ~= marker
    merged[key] = given(change[key], marker) or marker
  end
  local memory = (change.min_mem_per_node or change.min_mem_per_cpu) and change
  for _, key in ipairs(TRES) do
    resized = resized or change[key] ~= nil
    merged[key] = change[key] or (change.partition and job[key])
  end
  local names = words(change.partition, "[^,]+")
  -- root may break the rules, but no job may stay in a routing queue.
  if modify_uid == 0 and not any_routes(names) then return slurm.SUCCESS end
  if not (change.partition or resized or memory) then return slurm.SUCCESS end

  if change.partition then
    merged.time_limit = given(merged.time_limit, slurm.NO_VAL) or job.time_limit
    merged.min_nodes = given(merged.min_nodes, slurm.NO_VAL) or job.min_nodes
    merged.num_tasks = given(merged.num_tasks, slurm.NO_VAL) or job.min_cpus
    if not memory and not site.memory_unknown then memory = job end
  end
  if memory then
    merged.min_mem_per_node, merged.min_mem_per_cpu = memory.min_mem_per_node, memory.min_mem_per_cpu
  end
  local waits_in = words(job.partition, "[^,]+")
  local request = { job = merged, partitions = partitions, user = owner, waits_in = waits_in }
  request.has_no_walltime = job.qos == NO_WALLTIME and merged.time_limit == slurm.INFINITE
  if not change.partition then
    for _, name in ipairs(waits_in) do
      local why, code = outside_limits(queues[name] or {}, {}, asked_for(merged), {})
      if why then return refuse({ { text = name .. " " .. why, code = code } }) end
    end
    return slurm.SUCCESS
  end
  merged.features = change.features or job.features
  local reached, changes, objections = place(names, request)
  if #reached == 0 then return refuse(objections) end
  change.partition = table.concat(reached, ",")
  if changes.features then change.features = changes.features end
  return slurm.SUCCESS
end

-- Slurm does not tell a waiting job's tasks, so a new size that is given in part is rounded up.
local function size_after(change, job)
  local had = math.max(1, job.min_nodes)
  local nodes = given(change.min_nodes, slurm.NO_VAL) or had
  local tasks, per_node = given(change.num_tasks, slurm.NO_VAL), given(change.ntasks_per_node, slurm.NO_VAL16)
  local per_task = given(change.cpus_per_task, slurm.NO_VAL16)
  tasks = tasks or (per_node and per_node * nodes)
  local cpus = given(change.min_cpus, slurm.NO_VAL)
    or (tasks and tasks * (per_task or math.max(1, job.pn_min_cpus)))
    or math.ceil(job.min_cpus * math.max(1, nodes / had)) * (per_task or 1)
  cpus = math.max(cpus, nodes, (tasks or 1) * (per_task or 1))
  local memory = (change.min_mem_per_node or change.min_mem_per_cpu) and change or job
  local per_cpu = memory.min_mem_per_cpu
  return {
    jobs = 1, cpus = cpus, nodes = nodes,
    memory = per_cpu and per_cpu * cpus or (memory.min_mem_per_node or 0) * nodes,
  }
end

local function bears_on_terms(change)
  for key, marker in pairs(UNSET) do
    if change[key] ~= marker then return true end
  end
  return change.account or change.wckey or change.qos or change.licenses or change.reservation
    or change.exc_nodes or change.min_mem_per_node or change.min_mem_per_cpu
end

local PENDING = 0

-- Nor may a change be a way round what followed from the job's parties.
local function change_terms(change, job, partitions, owner)
  if job.job_state % 256 ~= PENDING then
    if not (site.counters and change.licenses) then return slurm.SUCCESS end
    slurm.log_user("%s", "a job that has started keeps its licences")
    return slurm.ESLURM_ACCESS_DENIED
  end
  local names = {}
  for _, name in ipairs(words(change.partition or job.partition, "[^,]+")) do
    if partitions[name] then names[#names + 1] = name end
  end
  if #names == 0 then return slurm.SUCCESS end

  local project = lower(change.account) or lower(change.wckey)
  local keeps_project = lower(site.accounts and job.wckey or not site.accounts and job.account or nil)
  local was_given = (site.reservations or NOBODY)[job.resv_name or false]
  local wish = size_after(change, job)
  wish.project = project or (keeps_project and nonempty(keeps_project:match("^[^*]*")))
  wish.qos, wish.licenses = lower(change.qos) or lower(job.qos), change.licenses or job.licenses
  wish.reservation = nonempty(change.reservation) or (not was_given and job.resv_name or nil)
  wish.minutes = given(change.time_limit, slurm.NO_VAL) or given(job.time_limit, slurm.NO_VAL)
  local terms, kept = settle_terms(names, partitions, wish, owner)
  if terms.is_shut_out then
    slurm.log_user("%s", "reservation " .. wish.reservation .. " is not open to this job")
    return slurm.ESLURM_ACCESS_DENIED
  end
  if job.qos == NO_WALLTIME and not change.qos and terms.qos == site.plain_qos then terms.qos = NO_WALLTIME end
  if change.partition then change.partition = kept end
  if project and site.accounts and change.default_account then
    change.wckey = project
    change.account = contains(site.accounts, project) and project or change.default_account
  end
  tell_of_qos(lower(change.qos), terms)
  if site.plain_qos and (change.qos or (job.qos and job.qos ~= terms.qos)) then change.qos = terms.qos end
  -- Slurm takes an empty text from here as no change, so neither of these can just be taken away.
  if terms.licenses and (change.licenses or terms.licenses ~= (job.licenses or "")) then
    change.licenses = nonempty(terms.licenses) or (next(site.counters) or "") .. ":0"
  end
  if terms.reservation and terms.reservation ~= job.resv_name then
    change.reservation = terms.reservation
  elseif was_given and not terms.reservation and not change.reservation then
    local nodes = slurm.reservations[job.resv_name].node_list
    change.exc_nodes = nonempty(change.exc_nodes) and change.exc_nodes .. "," .. nodes or nodes
  end
  if site.parties or site.past_use then change.site_factor = terms.priority end
  return slurm.SUCCESS
end

function slurm_job_modify(change, job, partitions, modify_uid)
  list_jobs()
  local owner = owner_of(job)
  local status = move(change, job, partitions, modify_uid, owner)
  -- root may break the rules, short of moving a job.
  local matters = change.partition or (modify_uid ~= 0 and bears_on_terms(change))
  if status ~= slurm.SUCCESS or not matters then return status end
  return change_terms(change, job, partitions, owner)
end

return slurm.SUCCESS
