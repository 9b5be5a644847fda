-- About a second of work for SQLite: it fills a table, indexes it, and then groups and joins its rows.
create table visits(id integer primary key, visitor integer, page text);

with recursive counter(i) as (select 1 union all select i + 1 from counter where i < 400000)
insert into visits select i, i * 7919 % 50000, '/page/' || hex(i * 2654435761 % 100003) from counter;

create index visits_by_page on visits(page);

select count(*), sum(length(pages))
from (select group_concat(upper(page)) as pages from visits group by visitor);

select count(*) from visits a join visits b using (page) where a.visitor < b.visitor;
