/* Generated from src/web/assets by `npm run --prefix tests bundle`. Do not edit. */
var i=self,s=t=>new URL(`../..${t}`,i.location.href).href;async function c(t){let n=(await i.clients.matchAll({type:"window",includeUncontrolled:!0})).find(o=>o.url.split(/[?#]/)[0]===t&&!new URL(o.url).
searchParams.has("version"));await(n?n.focus():i.clients.openWindow(t))}i.addEventListener("push",t=>{if(!t.data)return;let{game:a,title:n,body:o}=t.data.json(),e={body:o,tag:a,renotify:!0,icon:s("/as\
sets/logo.svg"),data:s(`/games/${a}`)};t.waitUntil(i.registration.showNotification(n,e))});i.addEventListener("notificationclick",t=>{t.notification.close(),t.waitUntil(c(t.notification.data))});
